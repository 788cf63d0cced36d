// What is wrong with the page at this width, under a finger: a list of findings in words.
() => {
  const FINGER = 43.5; // 44 px, less rounding.
  const found = new Set();
  const named = (element) =>
    `<${element.localName} class="${element.getAttribute("class") ?? ""}"> ${element.textContent.trim().slice(0, 20)}`;
  const isShown = (element) =>
    element.checkVisibility() && !element.closest(".unseen") && getComputedStyle(element).clipPath === "none";

  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) {
    const pokesOut = (element) =>
      element.getBoundingClientRect().right > clientWidth + 1 && !element.closest("nav, table");
    found.add(`scrolls sideways: ${[...document.body.querySelectorAll("*")].filter(pokesOut).slice(0, 2).map(named)}`);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    const range = new Range();
    range.selectNodeContents(texts.currentNode);
    const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size;
    if (lines > 2 && data.trim().length / lines <= 2 && isShown(parentElement)) {
      found.add(`a letter or two to a line: ${named(parentElement)}`);
    }
  }

  // The reader's strip only repeats the lines below it.
  for (const control of document.querySelectorAll("a[href], button, input, select, textarea, summary")) {
    if (!isShown(control) || control.closest(".strip")) continue;
    const boxes = [control, ...(control.labels ?? [])].map((target) => target.getBoundingClientRect());
    if (!boxes.some(({ width, height }) => width >= FINGER && height >= FINGER)) {
      found.add(`too small to touch: ${named(control)}`);
    }
  }
  return [...found];
};
