// The cause editor in a dialog, for a row of an ordinary page: a line of the reader, or one of a person's confirmations.
//
// The row is one that answers.js knows, and its part with an id of text-… holds the sentence.

import * as answers from "./answers.js";
import { CauseEditor } from "./cause_editor.js";
import { marked } from "./cause_marks.js";
import { wordsOf } from "./spans.js";

const dialog = document.getElementById("cause-dialog");
const sentence = document.getElementById("sentence");
const editor = new CauseEditor(sentence, document.getElementById("cause-tools"), accept);
let edited = null;

const textPartOf = (row) => document.getElementById(`text-${row.dataset.sentence}`);

/** Its text, its causes as shown, and the person's own, which are null if they have given none. */
function stateOf(row) {
  const { dataset, textContent } = textPartOf(row);
  const stored = dataset.causes ? JSON.parse(dataset.causes) : { text: textContent, causes: null, mine: null };
  const unsaved = answers.unsavedIn(row).causes;
  return unsaved === undefined ? stored : { ...stored, causes: unsaved ?? stored.causes, mine: unsaved };
}

/** `onSaved` gets the function that undoes it. `opener` has the focus afterwards. */
export function openEditor(row, { onSaved, opener = row }) {
  const { text, causes } = stateOf(row);
  edited = { row, onSaved, opener };
  dialog.showModal();
  editor.open(text, causes ?? []);
  sentence.focus();
}

function accept(causes) {
  const { row, onSaved } = edited;
  const { mine } = stateOf(row);
  answers.giveCauses(row, causes);
  onSaved?.(() => answers.giveCauses(row, mine));
  dialog.close();
}

function handleKey(event) {
  if (!dialog.open) return;
  event.stopPropagation(); // The page's own keys would act on what is behind.
  const closes = event.key === "Escape" && editor.mode === "edit";
  if (!closes && editor.handleKey(event)) event.preventDefault();
}

/** When a click on a chip has opened the editor, the first key is meant for that cause. */
function selectClicked({ target }) {
  const cause = dialog.open && !dialog.contains(target) && target.closest("[data-sentence] .cause");
  if (cause) editor.select([...edited.row.querySelectorAll(".cause")].indexOf(cause));
}

addEventListener("click", selectClicked);
addEventListener("keydown", handleKey, { capture: true }); // After a click on a button, the focus is outside the dialog.
dialog.addEventListener("close", () => edited.opener.focus());

answers.watch((row, { causes }) => {
  if (causes) textPartOf(row).replaceChildren(...marked(wordsOf(stateOf(row).text, causes), causes));
});
