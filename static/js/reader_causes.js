// Causes in the reader: any line that is a factor can be edited, and a new factor's appear by themselves.

import * as answers from "./answers.js";
import { openEditor } from "./cause_dialog.js";
import * as outbox from "./outbox.js";

const ASK_EVERY_MS = 3000;
const MAX_ASKED = 50;

/** `onSaved` gets the function that undoes it. */
export function editCauses(line, onSaved) {
  if (line.querySelector(".tag.factor")) openEditor(line, { onSaved });
}

/** A worker finds the causes of a new factor a moment after its label is saved. */
async function showNewlyFound() {
  const isWaiting = (part) => part.isConnected && !("causes" in answers.unsavedIn(part.parentElement));
  const parts = document.hidden ? [] : [...document.querySelectorAll("[data-awaits-causes]")].slice(0, MAX_ASKED);
  const page = parts.length ? await outbox.fetchPage({ answered: parts.map((part) => part.dataset.stored) }) : null;
  for (const part of page ? parts.filter(isWaiting) : []) {
    const drawn = page.getElementById(part.id);
    if (drawn && !("awaitsCauses" in drawn.dataset)) part.replaceWith(drawn);
  }
  setTimeout(showNewlyFound, ASK_EVERY_MS);
}

setTimeout(showNewlyFound, ASK_EVERY_MS);
