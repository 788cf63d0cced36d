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

function plainChip(cause) {
  const chip = Object.assign(element("span", "chip"), { role: "img", title: describe(cause) });
  chip.dataset.chip = `${names.arrows[cause.direction]} ${names.drivers[cause.driver]}`;
  return chip;
}

function editableChip(cause, number) {
  const parts = [
    element("kbd", "", number),
    chipPart("flip", names.directions[cause.direction], names.arrows[cause.direction]),
    chipPart("driver", "", names.drivers[cause.driver] ?? "…"),
    isDoubtful(cause) && chipPart("", names.doubtful, "?"),
    chipPart("remove", names.remove, "×"),
  ];
  return element("span", "chip", ...parts.filter(Boolean).flatMap((part) => [" ", part]));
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
      const chip = selected === undefined ? plainChip(cause) : editableChip(cause, index + 1);
      const whole = element("span", `cause ${cause.direction}`, mark, chip);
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
