// A person's own confirmations, each of which can be changed.

import * as answers from "./answers.js";
import { openEditor } from "./cause_dialog.js";

document.getElementById("confirmations").addEventListener("click", ({ target }) => {
  const row = target.closest("[data-sentence]");
  if (target.closest("button, .chip")) openEditor(row, { opener: row.querySelector("button") });
});

answers.showUnsaved();
