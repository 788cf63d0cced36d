// The document reader: move from sentence to sentence, and label the one in focus.

import { actionOf } from "./keys.js";
import * as outbox from "./outbox.js";

const text = document.getElementById("text");
const names = JSON.parse(document.getElementById("names").textContent);
const lines = [...text.querySelectorAll(".line")];
const history = [];

function move(from, steps) {
  lines[Math.max(0, Math.min(lines.length - 1, lines.indexOf(from) + steps))].focus();
}

function save(line, label) {
  outbox.add(text.dataset.url, { sentence: Number(line.id.slice(1)), label, request_id: outbox.uuid() });
  line.dataset.mine = label ?? "";
}

function label(line, value) {
  const tag = line.querySelector(".tag");
  history.push({ line, mine: line.dataset.mine, looks: [line.className, tag.className, tag.textContent] });
  save(line, value);
  for (const name of ["role", "aria-label"]) tag.removeAttribute(name);
  [line.className, tag.className, tag.textContent] = [`line ${value} person`, `tag ${value} person`, names[value]];
  move(line, 1);
}

function undo() {
  if (!history.length) return;
  const { line, mine, looks } = history.pop();
  const tag = line.querySelector(".tag");
  save(line, mine || null);
  [line.className, tag.className, tag.textContent] = looks;
  line.focus();
}

document.addEventListener("keydown", (event) => {
  const line = event.target.closest?.(".line");
  const action = (line && { ArrowDown: "down", ArrowUp: "up" }[event.key]) || actionOf(event);
  if (action === "down" || action === "up") move(line, action === "down" ? 1 : -1);
  else if (action === "undo") undo();
  else if (line && action in names) label(line, action);
  else if (line && action === "confirm") line.querySelector("a").click();
  else return;
  event.preventDefault();
});

document.getElementById(location.hash.slice(1))?.focus();
