// The document reader: move from sentence to sentence, and label the one in focus.
import * as answers from "./answers.js";
import { actionOf } from "./keys.js";

const ARROW_ACTIONS = { ArrowDown: "down", ArrowUp: "up" };

const labelNames = JSON.parse(document.getElementById("names").textContent);
const lines = [...document.querySelectorAll("#text .line")];
const undoStack = [];

function move(from, steps) {
  const wanted = lines.indexOf(from) + steps;
  const index = Math.max(0, Math.min(lines.length - 1, wanted));
  lines[index].focus();
}

function showUnsaved(line, label) {
  const tag = document.createElement("span");
  tag.className = label ? `tag ${label} unsaved` : "tag bare";
  tag.textContent = labelNames[label] ?? "…";
  line.querySelector("[data-stored]").replaceChildren(tag);
}

function giveLabel(line, label) {
  undoStack.push({ line, previousLabel: answers.answerIn(line) });
  answers.give(line, label);
  move(line, 1);
}

function undo() {
  if (!undoStack.length) return;
  const { line, previousLabel } = undoStack.pop();
  answers.give(line, previousLabel);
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

answers.watch(showUnsaved);
answers.showUnsaved();
document.getElementById(location.hash.slice(1))?.focus();
