// What the screens for labels and for causes share: show the current card, send answers, undo, put off and pause.

import { Counts } from "./counts.js";
import { Deck } from "./deck.js";
import * as guideline from "./guideline.js";
import { ACTIONS, actionOf } from "./keys.js";
import * as outbox from "./outbox.js";

const PAUSE_AFTER_MS = 10 * 60 * 1000; // Sooner than the server lets a lease lapse.
const IDLE_CHECK_MS = 30000;
const OTHER_WORK_EVERY_MS = 15000;
const LONG_SENTENCE_CHARS = 150;

const byId = (id) => document.getElementById(id);
export const config = JSON.parse(byId("config").textContent);
export const deck = new Deck(config, render);
const undoStack = [];
const counts = new Counts(config);
let refusedCount = outbox.refused().length;
let shownCard = null;
let shownAt = 0;
let lastActiveAt = Date.now();
let otherWorkReadAt = -Infinity;
let line; // What `start` was given.

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function currentView() {
  if (deck.current) return "card";
  if (deck.isPaused) return "paused";
  if (deck.isShutOut) return deck.mustPractise ? "practice" : "shut-out";
  return deck.isExhausted ? "empty" : "loading";
}

function render() {
  const card = deck.current;
  const view = currentView();
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== view;
  for (const button of document.querySelectorAll(".choice")) {
    button.disabled = !card;
    button.classList.toggle("is-suggested", Boolean(card?.suggestion) && button.dataset.action === card.suggestion);
  }
  byId("lost-card").hidden = !deck.hasLostCard;
  counts.draw();
  if (view === "empty") readOtherWork();
  if (config.follows_guideline) guideline.noteVersion(deck.guidelineVersion);
  if (card && card !== shownCard) {
    draw(card);
    if (guideline.hasNews()) guideline.open();
  }
  shownCard = card;
}

/** A re-check may have been made, or finished by others, since the page was drawn. */
async function readOtherWork() {
  if (!byId("other-work") || Date.now() - otherWorkReadAt < OTHER_WORK_EVERY_MS) return;
  otherWorkReadAt = Date.now();
  const latest = (await outbox.fetchPage())?.getElementById("other-work");
  if (latest && !latest.isEqualNode(byId("other-work"))) byId("other-work").replaceWith(latest);
}

function draw(card) {
  byId("card").dataset.sentence = card.id;
  for (const name of ["company", "date", "section"]) byId(name).textContent = card[name] ?? "";
  // The date is shown already. A card that an earlier release built has no title.
  const title = card.title?.replace(` ${card.date}`, "") || card.document;
  byId("document").textContent = card.page ? `${title} p.${card.page}` : title;
  line.draw(card);
  byId("sentence").classList.toggle("long", card.text.length > LONG_SENTENCE_CHARS);
  // This list is laid out from the bottom, so that the nearest neighbour is always in view.
  byId("before").replaceChildren(...card.before.map((text) => element("p", text)).reverse());
  byId("after").replaceChildren(...card.after.map((text) => element("p", text)));
  drawComments(card);
  byId("sentence").parentElement.scrollTop = 0;
  shownAt = performance.now();
}

function drawComments(card) {
  byId("comments").replaceChildren(...card.comments.map((text) => element("p", text, "comment")));
}

function submit(url, card, details = {}) {
  const about = { ...deck.scope, sentence: card.id, guideline_version: guideline.shownVersion };
  outbox.add(url, { ...about, request_id: outbox.uuid(), ...details });
}

/** Answer the current card, and go on. An undo sends `undoing` to the same address. */
export function answer(details, undoing, url = config.urls.answers) {
  const card = deck.current;
  const counted = Number(url === config.urls.answers);
  submit(url, card, { ...details, duration_ms: Math.round(performance.now() - shownAt) });
  undoStack.push({ card, url, undoing, counted });
  counts.add(counted);
  deck.advance();
  render();
}

const actions = {
  later() {
    if (!deck.current) return;
    submit(config.urls.later, deck.current);
    undoStack.push({ card: deck.current, url: config.urls.later, undoing: { undo: true }, counted: 0 });
    deck.advance();
  },
  undo() {
    const last = undoStack.pop();
    if (!last) return;
    submit(last.url, last.card, last.undoing);
    counts.add(-last.counted);
    deck.putBack({ ...last.card, wasUndone: true, needsLease: last.url === config.urls.later });
  },
  comment() {
    if (!deck.current) return;
    byId("comment-text").value = "";
    byId("comment-dialog").showModal();
  },
  guideline: guideline.open,
  decline: () => byId("practice-offer").remove(),
  resume() {},
};

/** Whether the screen may take input. A laptop that slept has had no chance to pause, so the clock is checked here. */
export function noteActivity() {
  pauseIfIdle();
  lastActiveAt = Date.now();
  if (!deck.isPaused) return true;
  deck.resume();
  return false;
}

function pauseIfIdle() {
  const isIdle = Date.now() - lastActiveAt > PAUSE_AFTER_MS;
  if (isIdle && !deck.isPaused && !document.querySelector("dialog.note[open]")) deck.pause();
}

function runAction(name) {
  actions[name]();
  render();
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event, { ...ACTIONS, ...line.keys });
  const dialog = document.querySelector("dialog[open]");
  if (dialog) {
    if (action === "guideline" && dialog.id === "guideline-dialog") dialog.close();
  } else if (noteActivity()) {
    if (line.handleKey?.(event)) return event.preventDefault();
    if (!(action in actions)) return;
    event.preventDefault();
    runAction(action);
  }
});

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", (event) => {
    if (event.detail > 1 && button.matches(".choice, [data-action=later]")) return button.blur(); // The next sentence is unread.
    if (event.detail) button.blur(); // After a mouse click, Enter must confirm the suggestion, not press this again.
    if (noteActivity()) runAction(button.dataset.action);
  });
}

byId("comment-dialog").addEventListener("submit", (event) => {
  const text = byId("comment-text").value.trim();
  if (event.submitter.value !== "save" || !text) return;
  submit(config.urls.comments, deck.current, { text });
  deck.current.comments.push(text);
  drawComments(deck.current);
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => (lastActiveAt = Date.now()));
}

// Time spent in the guideline is not time spent on the sentence.
byId("guideline-dialog").addEventListener("close", () => (shownAt = performance.now()));

outbox.watch(() => {
  if (outbox.refused().length !== refusedCount) {
    refusedCount = outbox.refused().length;
    counts.doubt();
    deck.sync(); // The person may have been removed.
  }
  if (outbox.pending().length || outbox.currentTrouble()) return;
  counts.settle();
  // The last answers must reach the server before it can say that nothing is left, or hand back one put off.
  const isWaiting = deck.current ? deck.current.needsLease : !deck.isExhausted && !deck.isShutOut;
  if (isWaiting) deck.sync();
});

/** A line gives `draw(card)` and its own `actions`; perhaps `keys` for them, and `handleKey(event)`, which comes first. */
export function start(given) {
  line = given;
  Object.assign(actions, line.actions);
  setInterval(pauseIfIdle, IDLE_CHECK_MS);
  render();
  deck.sync();
}
