// Answers that are given on an ordinary page: My labels, the reader, a ruling's buttons.
//
// A row has data-sentence, data-url, and perhaps data-ruling or data-causes-url. An answer shows in it at once, and
// goes through the outbox.
// Once the server has taken or refused it, the parts marked data-stored are drawn again by the server.
import * as outbox from "./outbox.js";

const REDRAW_AFTER_MS = 100;
const RETRY_MS = 2000;
const MAX_REDRAWN = 50; // A page of them.

const unconfirmed = new Map(); // By sentence id: the newest key in the outbox, and all that was said, until its result is shown.
const listeners = [];
let isRedrawing = false;

const rowOf = (sentence) => document.querySelector(`[data-sentence="${sentence}"][data-url]`);
const storedIn = (row) => row.querySelector("[data-mine]").dataset;

export const watch = (listener) => listeners.push(listener);

/** The `label` and the `causes` that the page does not yet have from the server, where there are any. */
export const unsavedIn = (row) => unconfirmed.get(Number(row.dataset.sentence))?.body ?? {};

/** The person's own answer, saved or not, or null. */
export function answerIn(row) {
  const { label = storedIn(row).mine } = unsavedIn(row);
  return label || null;
}

export function give(row, label) {
  const isRuling = "ruling" in row.dataset;
  const ruling = isRuling ? { ruling: true, last_comment: Number(storedIn(row).lastComment) } : {};
  outbox.add(row.dataset.url, { sentence: Number(row.dataset.sentence), label, request_id: outbox.uuid(), ...ruling });
}

export function giveCauses(row, causes) {
  outbox.add(row.dataset.causesUrl, { sentence: Number(row.dataset.sentence), causes, request_id: outbox.uuid() });
}

function isFor(row, { url, body }) {
  return [row?.dataset.url, row?.dataset.causesUrl].includes(url) && !body.audit && Boolean(body.ruling) === "ruling" in row.dataset;
}

function pressButtons(row) {
  for (const button of row.querySelectorAll("[data-answer]")) {
    button.setAttribute("aria-pressed", button.dataset.answer === answerIn(row));
  }
}

export function showUnsaved() {
  for (const entry of outbox.pending()) {
    const row = rowOf(entry.body.sentence);
    if (!isFor(row, entry)) continue;
    unconfirmed.set(entry.body.sentence, { key: entry.key, body: { ...unsavedIn(row), ...entry.body } });
    pressButtons(row);
    for (const listener of listeners) listener(row, entry.body);
  }
  redraw();
}

function settled() {
  const unsent = new Set(outbox.pending().map(({ key }) => key));
  return [...unconfirmed].filter(([, { key }]) => !unsent.has(key)).slice(0, MAX_REDRAWN);
}

async function redraw() {
  if (isRedrawing) return;
  isRedrawing = true;
  while (settled().length) {
    await outbox.sleep(REDRAW_AFTER_MS);
    const asked = settled();
    const page = await outbox.fetchPage({ answered: asked.map(([sentence]) => sentence) });
    if (!page) await outbox.sleep(RETRY_MS);
    for (const [sentence, { key }] of page ? asked : []) {
      if (unconfirmed.get(sentence).key === key) showStored(sentence, page);
    }
  }
  isRedrawing = false;
}

function showStored(sentence, page) {
  unconfirmed.delete(sentence);
  for (const part of page.querySelectorAll(`[data-stored="${sentence}"]`)) {
    document.getElementById(part.id)?.replaceWith(part);
  }
  if (rowOf(sentence)) pressButtons(rowOf(sentence));
}

document.addEventListener("click", ({ target }) => {
  const label = target.dataset.answer;
  const row = target.closest("[data-sentence]");
  if (label) give(row, label);
});

outbox.watch(showUnsaved);
showUnsaved();
