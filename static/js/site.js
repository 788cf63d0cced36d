// On every page: say plainly what is not saved, and a few conveniences.

import "./answers.js";
import "./pickers.js";
import "./uploads.js";
import * as outbox from "./outbox.js";

const all = (selector) => document.querySelectorAll(selector);

function showTrouble(name, isShown) {
  document.querySelector(`[data-trouble=${name}]`).hidden = !isShown;
}

function showOutbox() {
  const unsaved = outbox.pending().length;
  const refused = outbox.refused();
  for (const name of ["offline", "signed-out", "deactivated"]) showTrouble(name, outbox.currentTrouble() === name);
  showTrouble("refused", refused.length);
  for (const part of all("[data-unsaved]")) part.textContent = unsaved;
  for (const part of all("[data-refused]")) part.textContent = `${refused.length} (${refused[0]?.refusal})`;
  for (const part of all("[data-saved]")) part.hidden = unsaved > 0 || refused.length > 0;
  for (const part of all("[data-saving]")) part.hidden = !unsaved;
}

outbox.watch(showOutbox);
showOutbox();
document.querySelector("[data-retry]").addEventListener("click", () => outbox.retryRefused());
document.querySelector("[data-discard]").addEventListener("click", outbox.discardRefused);
document.addEventListener("htmx:afterRequest", ({ detail }) => showTrouble("request", !detail.successful));

document.addEventListener("click", (event) => {
  const { confirm: question, threshold } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  const thresholdMenu = document.getElementById("threshold");
  if (threshold && thresholdMenu) thresholdMenu.value = threshold;
});

// A part that redraws itself waits while one of its menus is in use. Its other fields carry hx-preserve.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches("[hx-trigger^=every]")) return;
  const isInUse = (menu) =>
    menu === document.activeElement ||
    menu.selectedIndex !== Math.max(0, [...menu.options].findIndex((option) => option.defaultSelected));
  if ([...detail.target.querySelectorAll("select")].some(isInUse)) detail.shouldSwap = false;
});

for (const button of all("[data-copy]")) {
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard exists only on HTTPS and localhost.
    if (document.execCommand("copy")) button.textContent = button.dataset.copied;
  });
}

// On a phone the menu and the tabs scroll sideways: start with the current one in view.
for (const link of all(':is(.side, .tabs) a:is([aria-current="page"], [aria-current="true"])')) {
  const menu = link.closest("nav");
  menu.scrollLeft = link.getBoundingClientRect().left - (menu.clientWidth - link.clientWidth) / 2;
}

// Back may bring a page from the browser's memory. Its forms would pass for ones that were sent already.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
