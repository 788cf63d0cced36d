// The document reader: move from sentence to sentence, and label the one in focus or edit its causes.
import * as answers from "./answers.js";
import { ACTIONS, actionOf } from "./keys.js";
import { editCauses } from "./reader_causes.js";

const ARROW_ACTIONS = { ArrowDown: "down", ArrowUp: "up" };

const labelNames = JSON.parse(document.getElementById("names").textContent);
const lines = [...document.querySelectorAll("#text .line")];
const undoStack = []; // Each a line, and the function that takes its answer back.

function move(from, steps) {
  const wanted = lines.indexOf(from) + steps;
  const index = Math.max(0, Math.min(lines.length - 1, wanted));
  lines[index].focus();
}

function showUnsaved(line, { label }) {
  if (label === undefined) return;
  const tag = document.createElement("span");
  tag.className = label ? `tag ${label} unsaved` : "tag bare";
  tag.textContent = labelNames[label] ?? "…";
  line.querySelector("[data-mine]").replaceChildren(tag);
}

function giveLabel(line, label) {
  const previous = answers.answerIn(line);
  undoStack.push({ line, takeBack: () => answers.give(line, previous) });
  answers.give(line, label);
  move(line, 1);
}

const edit = (line) => editCauses(line, (takeBack) => undoStack.push({ line, takeBack }));

function undo() {
  if (!undoStack.length) return;
  const { line, takeBack } = undoStack.pop();
  takeBack();
  line.focus();
}

document.addEventListener("keydown", (event) => {
  const line = event.target.closest?.(".line");
  const action = (line && ARROW_ACTIONS[event.key]) || actionOf(event, { ...ACTIONS, e: "edit" });
  if (action === "down") move(line, 1);
  else if (action === "up") move(line, -1);
  else if (action === "undo") undo();
  else if (line && action in labelNames) giveLabel(line, action);
  else if (line && action === "edit") edit(line);
  else if (line && action === "confirm") line.querySelector("a").click();
  else return;
  event.preventDefault();
});

document.getElementById("text").addEventListener("click", ({ target }) => {
  if (target.closest(".chip")) edit(target.closest(".line"));
});

answers.watch(showUnsaved);
answers.showUnsaved();
document.getElementById(location.hash.slice(1))?.focus();
