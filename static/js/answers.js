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

function submit(url, row, details) {
  const guideline_version = Number(document.body.dataset.guidelineVersion);
  outbox.add(url, { sentence: Number(row.dataset.sentence), request_id: outbox.uuid(), guideline_version, ...details });
}

const scopeOf = (row) => ("ruling" in row.dataset ? { ruling: true } : {});

export function give(row, label) {
  const details = { label, ...scopeOf(row) };
  if (details.ruling) {
    details.last_comment = Number(storedIn(row).lastComment);
    details.reason = row.querySelector("[data-reason]")?.value;
  }
  submit(row.dataset.url, row, details);
}

export const giveCauses = (row, causes) => submit(row.dataset.causesUrl, row, { causes });

function isFor(row, { url, body }) {
  return [row?.dataset.url, row?.dataset.causesUrl].includes(url) && outbox.isSameLine(body, scopeOf(row));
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
