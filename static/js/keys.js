// Which action a key press means, if any.

export const ACTIONS = {
  1: "factor",
  2: "related",
  3: "wrong",
  enter: "confirm",
  u: "undo",
  l: "later",
  c: "comment",
  g: "guideline",
  j: "down",
  k: "up",
};

/** `actions` are by the key's name, in lower case. Only those in `repeating` go on while a key is held. */
export function actionOf(event, actions = ACTIONS, repeating = []) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.target.closest?.("input, textarea, select, [contenteditable]")) return null;

  // With the IME on, `key` is "Process", a full-width digit or a kana. The physical key is the same.
  const typed = event.key.normalize("NFKC").toLowerCase();
  const physical = event.code.replace(/^(Digit|Numpad|Key)/, "").toLowerCase();
  const isIme = event.keyCode === 229 || typed === "process" || /[^ -~]/.test(typed);
  const action = actions[typed] ?? (isIme ? actions[physical] : null);
  if (event.repeat && !repeating.includes(action)) return null;

  // Enter on a focused button or link is that control's.
  if (action === "confirm" && event.target.closest?.("a, button")) return null;
  return action;
}
