// The document reader: move from sentence to sentence, and label the one in focus.

import { actionOf } from "./keys.js";
import * as outbox from "./outbox.js";

const ARROW_ACTIONS = { ArrowDown: "down", ArrowUp: "up" };

const article = document.getElementById("text");
const labelNames = JSON.parse(document.getElementById("names").textContent);
const lines = [...article.querySelectorAll(".line")];
const undoStack = [];

function move(from, steps) {
  const wanted = lines.indexOf(from) + steps;
  const index = Math.max(0, Math.min(lines.length - 1, wanted));
  lines[index].focus();
}

function save(line, label) {
  const sentence = Number(line.id.slice(1)); // From "s123".
  outbox.add(article.dataset.url, { sentence, label, request_id: outbox.uuid() });
  line.dataset.mine = label ?? "";
}

function appearanceOf(line) {
  const tag = line.querySelector(".tag");
  return { lineClass: line.className, tagClass: tag.className, tagText: tag.textContent };
}

function setAppearance(line, { lineClass, tagClass, tagText }) {
  const tag = line.querySelector(".tag");
  line.className = lineClass;
  tag.className = tagClass;
  tag.textContent = tagText;
}

function giveLabel(line, value) {
  const tag = line.querySelector(".tag");
  undoStack.push({ line, previousLabel: line.dataset.mine, appearance: appearanceOf(line) });
  save(line, value);
  for (const name of ["role", "aria-label"]) tag.removeAttribute(name);
  setAppearance(line, {
    lineClass: `line ${value} person`,
    tagClass: `tag ${value} person`,
    tagText: labelNames[value],
  });
  move(line, 1);
}

function undo() {
  if (!undoStack.length) return;
  const { line, previousLabel, appearance } = undoStack.pop();
  save(line, previousLabel || null);
  setAppearance(line, appearance);
  line.focus();
}

document.addEventListener("keydown", (event) => {
  const line = event.target.closest?.(".line");
  const action = (line && ARROW_ACTIONS[event.key]) || actionOf(event);
  if (action === "down") move(line, 1);
  else if (action === "up") move(line, -1);
  else if (action === "undo") undo();
  else if (line && action in labelNames) giveLabel(line, action);
  else if (line && action === "confirm") line.querySelector("a").click();
  else return;
  event.preventDefault();
});

document.getElementById(location.hash.slice(1))?.focus();
