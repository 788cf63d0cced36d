// Show what a menu has chosen at once, and print on request.

// Each arrow key changes a closed menu, and a new page would take the focus away. So keys use the form's button.
let usesKeys = false;
document.addEventListener("keydown", () => (usesKeys = true));
document.addEventListener("pointerdown", () => (usesKeys = false));

document.addEventListener("change", ({ target }) => {
  if (!usesKeys && target.matches("[data-submit-on-change] select")) target.form.requestSubmit();
});
document.addEventListener("click", ({ target }) => target.matches("[data-print]") && print());
