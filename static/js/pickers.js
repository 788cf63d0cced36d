// Show what a menu has chosen at once, and print on request.

document.addEventListener("change", ({ target }) => target.closest("[data-submit-on-change]")?.requestSubmit());
document.addEventListener("click", ({ target }) => target.matches("[data-print]") && print());
