// The screen for labels, rulings and verdicts: one key gives the answer.

import * as screen from "./screen.js";

const { deck, element } = screen;
const byId = (id) => document.getElementById(id);

function give(label) {
  if (deck.current && label) screen.answer({ label, last_comment: deck.current.last_comment }, { label: null });
}

function answerTag({ user, label }) {
  const { name } = document.querySelector(`[data-action=${label}]`).dataset;
  return element("span", `${name} · ${user ?? byId("answers").dataset.imported}`, `tag ${label}`);
}

function draw(card) {
  const pieces = card.pieces.map(([text, kind]) => (kind ? element("mark", text, kind) : text));
  byId("sentence").replaceChildren(...pieces);
  byId("answers").replaceChildren(...card.answers.map(answerTag));
}

screen.start({
  actions: {
    factor: () => give("factor"),
    related: () => give("related"),
    wrong: () => give("wrong"),
    confirm: () => give(deck.current?.suggestion),
  },
  draw,
});
