// The cause editor in the reader, on any line that is a factor.

import * as answers from "./answers.js";
import { CauseEditor } from "./cause_editor.js";
import { marked } from "./cause_marks.js";
import * as outbox from "./outbox.js";
import { wordsOf } from "./spans.js";

const ASK_EVERY_MS = 3000;
const MAX_ASKED = 50;

const dialog = document.getElementById("cause-dialog");
const sentence = document.getElementById("sentence");
const editor = new CauseEditor(sentence, document.getElementById("cause-tools"), accept);
let edited = null;

const textPartOf = (line) => line.firstElementChild;

/** Its text, its causes as shown, and the person's own, which are null if they have given none. */
function stateOf(line) {
  const { dataset, textContent } = textPartOf(line);
  const stored = dataset.causes ? JSON.parse(dataset.causes) : { text: textContent, causes: null, mine: null };
  const unsaved = answers.unsavedIn(line).causes;
  return unsaved === undefined ? stored : { ...stored, causes: unsaved ?? stored.causes, mine: unsaved };
}

/** `onSaved` gets the function that undoes it. */
export function editCauses(line, onSaved) {
  if (!line.querySelector(".tag.factor")) return;
  const { text, causes } = stateOf(line);
  edited = { line, onSaved };
  dialog.showModal();
  editor.open(text, causes ?? []);
  sentence.focus();
}

function accept(causes) {
  const { line, onSaved } = edited;
  const { mine } = stateOf(line);
  answers.giveCauses(line, causes);
  onSaved(() => answers.giveCauses(line, mine));
  dialog.close();
}

function handleKey(event) {
  if (!dialog.open) return;
  event.stopPropagation(); // The reader's own keys would act on the page behind.
  const closes = event.key === "Escape" && editor.mode === "edit";
  if (!closes && editor.handleKey(event)) event.preventDefault();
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

addEventListener("keydown", handleKey, { capture: true }); // After a click on a button, the focus is outside the dialog.
dialog.addEventListener("close", () => edited.line.focus());

answers.watch((line, { causes }) => {
  if (causes) textPartOf(line).replaceChildren(...marked(wordsOf(stateOf(line).text, causes), causes));
});
setTimeout(showNewlyFound, ASK_EVERY_MS);
