// The cause editor in the reader, on any line that is a factor.

import * as answers from "./answers.js";
import { CauseEditor } from "./cause_editor.js";
import { marked } from "./cause_marks.js";
import { wordsOf } from "./spans.js";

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

dialog.addEventListener("keydown", (event) => {
  event.stopPropagation(); // The reader's own keys would label the line behind.
  const closes = event.key === "Escape" && editor.mode === "edit";
  if (!closes && editor.handleKey(event)) event.preventDefault();
});
dialog.addEventListener("close", () => edited.line.focus());

answers.watch((line, { causes }) => {
  if (causes) textPartOf(line).replaceChildren(...marked(wordsOf(stateOf(line).text, causes), causes));
});
