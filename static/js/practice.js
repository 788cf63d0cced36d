// Practice takes the keys of labelling. The server marks each answer, so a key only presses its button.

import { actionOf } from "./keys.js";

const guideline = document.getElementById("guideline-dialog");
const controlFor = (action) => document.querySelector(`[data-action=${action}]`);

controlFor("guideline").addEventListener("click", () => guideline.showModal());

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (guideline.open) {
    if (action === "guideline") guideline.close();
  } else if (action && controlFor(action)) {
    event.preventDefault();
    controlFor(action).click();
  }
});

document.getElementById("marked")?.scrollIntoView({ block: "nearest" });
