// A sentence drawn with its causes underlined, each with a chip. The server draws the same in `mark_causes`.

import { overlap } from "./spans.js";

const names = JSON.parse(document.getElementById("cause-names").textContent);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const isDoubtful = (cause) => cause.confidence < names.doubtful_below;

/** A cause in words, for those who do not see its chip. */
export function describe(cause) {
  const parts = [names.directions[cause.direction], names.drivers[cause.driver], isDoubtful(cause) && names.doubtful];
  return parts.filter(Boolean).join(" · ");
}

function chipPart(edit, title, text) {
  const part = element("span", "", text);
  part.dataset.edit = edit;
  part.title = title;
  return part;
}

function chip(cause, number) {
  const arrow = chipPart("flip", names.directions[cause.direction], names.arrows[cause.direction]);
  const driver = chipPart("driver", "", names.drivers[cause.driver] ?? "…");
  const doubt = isDoubtful(cause) ? [chipPart("", names.doubtful, "?")] : [];
  const parts = [arrow, " ", driver, ...doubt.flatMap((mark) => [" ", mark])];
  if (number) return element("span", "chip", element("kbd", "", number), " ", ...parts, " ", chipPart("remove", names.remove, "×"));
  return element("span", "chip", ...parts);
}

/** The nodes of a sentence. For the editor, `selected` is given: the chips are then numbered, and can be clicked. */
export function marked(words, causes, selected) {
  const nodes = [];
  let mark;
  for (const word of words) {
    const node = element("span", "word", word.text);
    node.dataset.start = word.start;
    const index = causes.findIndex((cause) => overlap(cause, word));
    const cause = causes[index];
    if (cause?.start === word.start) {
      mark = element("mark", "");
      const whole = element("span", `cause ${cause.direction}`, mark, chip(cause, selected !== undefined && index + 1));
      whole.classList.toggle("doubtful", isDoubtful(cause));
      whole.classList.toggle("selected", cause === selected);
      whole.dataset.index = index;
      nodes.push(whole);
    }
    if (cause) mark.append(node);
    else nodes.push(node);
  }
  return nodes;
}
