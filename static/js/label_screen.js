// The screen for labels, rulings and verdicts: one key gives the answer.

import * as screen from "./screen.js";

const { deck, element } = screen;
const byId = (id) => document.getElementById(id);
const reasonDialog = byId("reason-dialog"); // Only where rulings are given.

function give(label) {
  if (!deck.current || !label) return;
  const { last_comment, rulingReason } = deck.current;
  screen.answer({ label, last_comment, reason: rulingReason }, { label: null });
}

function answerTag({ user, label }) {
  const { name } = document.querySelector(`[data-action=${label}]`).dataset;
  return element("span", `${name} · ${user ?? byId("answers").dataset.imported}`, `tag ${label}`);
}

function draw(card) {
  const pieces = card.pieces.map(([text, kind]) => (kind ? element("mark", text, kind) : text));
  byId("sentence").replaceChildren(...pieces);
  byId("answers").replaceChildren(...card.answers.map(answerTag));
  byId("suggestion-reason").hidden = !card.suggestion_reason;
  byId("suggestion-reason-text").textContent = card.suggestion_reason ?? "";
  if (reasonDialog) drawReason(card);
}

function drawReason({ rulingReason = "" }) {
  byId("ruling-reason").hidden = !rulingReason;
  byId("ruling-reason-text").textContent = rulingReason;
}

function askForReason() {
  if (!deck.current || !reasonDialog) return;
  byId("reason-text").value = deck.current.rulingReason ?? "";
  reasonDialog.showModal();
}

// It is kept on the card, and goes with the key that gives the ruling.
reasonDialog?.addEventListener("submit", ({ submitter }) => {
  if (submitter.value !== "save" || !deck.current) return;
  deck.current.rulingReason = byId("reason-text").value.trim();
  drawReason(deck.current);
});

screen.start({
  keys: { r: "reason" },
  actions: {
    reason: askForReason,
    factor: () => give("factor"),
    related: () => give("related"),
    wrong: () => give("wrong"),
    confirm: () => give(deck.current?.suggestion),
  },
  draw,
});
