// The screen for confirming causes: Enter accepts them as they stand.

import { CauseEditor } from "./cause_editor.js";
import { actionOf } from "./keys.js";
import * as screen from "./screen.js";

const { config, deck } = screen;
const rejection = document.getElementById("rejection-dialog");
const editor = new CauseEditor(document.getElementById("sentence"), document.getElementById("cause-tools"), accept);

function accept(causes) {
  if (!screen.noteActivity() || !deck.current) return;
  deck.current.causes = causes; // So that an undo brings them back as they were left.
  screen.answer({ causes }, { causes: null });
}

function reject(label) {
  rejection.close();
  if (deck.current) screen.answer({ label }, { label: deck.current.label }, config.urls.labels);
}

rejection?.addEventListener("click", ({ target }) => {
  const label = target.closest("[data-reject]")?.dataset.reject;
  if (label) reject(label);
});

rejection?.addEventListener("keydown", (event) => {
  const label = actionOf(event, { 2: "related", 3: "wrong" });
  event.stopPropagation(); // Or the key would select a cause of the next sentence.
  if (label) reject(label);
});

screen.start({
  keys: { n: "reject" },
  actions: { reject: () => deck.current && rejection?.showModal() },
  handleKey: (event) => Boolean(deck.current) && editor.handleKey(event),
  draw: (card) => editor.open(card.text, card.causes),
});
