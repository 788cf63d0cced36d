// The labelling screen: show the top card, and turn keys into answers.

import { Deck } from "./deck.js";
import { actionOf } from "./keys.js";
import * as outbox from "./outbox.js";

const PAUSE_AFTER_MS = 10 * 60 * 1000; // Sooner than the server lets a lease lapse.
const LONG_SENTENCE = 150;

const byId = (id) => document.getElementById(id);
const config = JSON.parse(byId("config").textContent);
const deck = new Deck(config, render);
const history = [];
let done = config.done;
let shown = null;
let shownAt = 0;
let activeAt = Date.now();

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function render() {
  const card = deck.top;
  const view = card ? "card" : deck.isPaused ? "paused" : deck.isExhausted ? "empty" : "loading";
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== view;
  for (const button of document.querySelectorAll(".choice")) {
    button.disabled = !card;
    button.classList.toggle("is-suggested", button.dataset.action === card?.suggestion);
  }
  byId("done").textContent = done.toLocaleString();
  if (card && card !== shown) draw(card);
  shown = card;
}

function draw(card) {
  byId("card").dataset.sentence = card.id;
  for (const name of ["company", "date", "section"]) byId(name).textContent = card[name] ?? "";
  byId("document").textContent = card.page ? `${card.document} p.${card.page}` : card.document;
  byId("sentence").replaceChildren(...card.pieces.map(([text, kind]) => (kind ? element("mark", text, kind) : text)));
  byId("sentence").classList.toggle("long", card.text.length > LONG_SENTENCE);
  // This list is laid out from the bottom, so that the nearest neighbour is always in view.
  byId("before").replaceChildren(...card.before.map((text) => element("p", text)).reverse());
  byId("after").replaceChildren(...card.after.map((text) => element("p", text)));
  byId("answers").replaceChildren(...card.answers.map(answerTag));
  drawComments(card);
  byId("sentence").parentElement.scrollTop = 0;
  shownAt = performance.now();
}

function answerTag({ user, label }) {
  const { name } = document.querySelector(`[data-action=${label}]`).dataset;
  return element("span", `${name} · ${user ?? byId("answers").dataset.imported}`, `tag ${label}`);
}

function drawComments(card) {
  byId("comments").replaceChildren(...card.comments.map((text) => element("p", text, "comment")));
}

function tell(url, card, details = {}) {
  outbox.add(url, { ...config.scope, sentence: card.id, request_id: outbox.uuid(), ...details });
}

function answer(label) {
  const card = deck.top;
  if (!card || !label) return;
  tell(config.urls.labels, card, { label, duration_ms: Math.round(performance.now() - shownAt) });
  history.push({ card, wasLabelled: true });
  done += 1;
  deck.play();
}

const actions = {
  factor: () => answer("factor"),
  related: () => answer("related"),
  wrong: () => answer("wrong"),
  confirm: () => answer(deck.top?.suggestion),
  later() {
    if (!deck.top) return;
    tell(config.urls.later, deck.top);
    history.push({ card: deck.top, wasLabelled: false });
    deck.play();
  },
  undo() {
    const last = history.pop();
    if (!last) return;
    if (last.wasLabelled) {
      tell(config.urls.labels, last.card, { label: null });
      done -= 1;
    } else {
      tell(config.urls.later, last.card, { undo: true });
    }
    deck.putBack({ ...last.card, wasUndone: true });
  },
  comment() {
    if (!deck.top) return;
    byId("comment-text").value = "";
    byId("comment-dialog").showModal();
  },
  guideline: () => byId("guideline-dialog").showModal(),
  resume() {},
};

/** Whether the screen may take input. A laptop that slept has had no chance to pause, so the clock is checked here. */
function wake() {
  pauseIfIdle();
  activeAt = Date.now();
  if (!deck.isPaused) return true;
  deck.resume();
  return false;
}

function pauseIfIdle() {
  if (Date.now() - activeAt > PAUSE_AFTER_MS && !deck.isPaused && !byId("comment-dialog").open) deck.pause();
}

function act(name) {
  actions[name]();
  render();
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  const dialog = document.querySelector("dialog[open]");
  if (dialog) {
    if (action === "guideline" && dialog.id === "guideline-dialog") dialog.close();
  } else if (wake() && action in actions) {
    event.preventDefault();
    act(action);
  }
});

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", (event) => {
    if (event.detail) button.blur(); // After a mouse click, Enter must confirm the suggestion, not press this again.
    if (wake()) act(button.dataset.action);
  });
}

byId("comment-dialog").addEventListener("submit", (event) => {
  const text = byId("comment-text").value.trim();
  if (event.submitter.value !== "save" || !text) return;
  tell(config.urls.comments, deck.top, { text });
  deck.top.comments.push(text);
  drawComments(deck.top);
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => (activeAt = Date.now()));
}

// The last answers must reach the server before it can say that nothing is left, or hand back one put off.
outbox.watch(() => {
  if (!deck.top && !deck.isExhausted && !outbox.pending().length && !outbox.currentTrouble()) deck.sync();
});

setInterval(pauseIfIdle, 30000);
render();
deck.sync();
