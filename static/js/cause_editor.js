// The editor of one sentence's causes, by keys or by dragging. The queue and the reader share it.
//
// It is in one of three modes: "edit"; "place", while a new cause is moved to its words; and "driver", the menu.

import { describe, marked } from "./cause_marks.js";
import { actionOf } from "./keys.js";
import * as spans from "./spans.js";

const DRAG_PIXELS = 5;
const ARROWS = { arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down" };
const RESIZES = { q: ["start", -1], w: ["start", 1], e: ["end", -1], r: ["end", 1] };
const KEYS = {
  ...ARROWS,
  ...Object.fromEntries([..."123456789", ...Object.keys(RESIZES)].map((key) => [key, key])),
  k: "left",
  j: "right",
  f: "flip",
  d: "driver",
  a: "add",
  x: "remove",
  delete: "remove",
  backspace: "remove",
  escape: "cancel",
  enter: "confirm",
};
const REPEATING = [...Object.values(ARROWS), ...Object.keys(RESIZES)];

const byStart = (one, other) => one.start - other.start;

export class CauseEditor {
  mode = "edit";
  #given = [];
  #words = [];
  #causes = [];
  #selected = null;
  #drag = null;
  #menuIndex = 0;

  /** It draws into `sentence`. `tools` is causes/_tools.html. */
  constructor(sentence, tools, onAccept) {
    Object.assign(this, { sentence, tools, onAccept });
    this.options = [...tools.querySelectorAll("[data-driver]")];
    this.menuKeys = { ...ARROWS, escape: "cancel", enter: "confirm" };
    for (const { dataset } of this.options) this.menuKeys[dataset.key] = dataset.driver;
    sentence.classList.add("cause-editor");
    sentence.addEventListener("pointerdown", (event) => this.#press(event));
    sentence.addEventListener("pointermove", (event) => this.#move(event));
    sentence.addEventListener("pointerup", () => this.#release());
    sentence.addEventListener("pointercancel", () => this.#draw());
    tools.addEventListener("click", (event) => this.#click(event));
  }

  open(text, causes) {
    this.#given = causes;
    this.#words = spans.wordsOf(text, causes);
    this.#reset();
    this.#draw();
  }

  select(index) {
    this.#selected = this.#causes[index] ?? this.#selected;
    this.#draw();
  }

  /** As a person gives them: with no confidence, and without one that has no driver yet. */
  get causes() {
    const whole = this.#causes.filter(({ driver }) => driver);
    return whole.map(({ start, end, direction, driver }) => ({ start, end, direction, driver }));
  }

  /** Whether the key was the editor's. While a cause is half made, every key is. */
  handleKey(event) {
    const isBusy = this.mode !== "edit" && event.key !== "Tab" && !(event.ctrlKey || event.metaKey || event.altKey);
    const action = actionOf(event, this.mode === "driver" ? this.menuKeys : KEYS, REPEATING);
    if (event.shiftKey && this.mode !== "driver" && ["left", "right"].includes(action)) this.#run(action === "left" ? "e" : "r");
    else if (action) this.#run(action);
    return Boolean(action) || (isBusy && !event.target.closest?.("button"));
  }

  #run(action) {
    if (action === "confirm" && this.mode === "edit") return this.onAccept(this.causes);
    if (this.mode === "driver") this.#inMenu(action);
    else if (action in RESIZES) this.#resize(...RESIZES[action]);
    else if (action === "flip") this.#change({ direction: this.#selected?.direction === "up" ? "down" : "up" });
    else if (action === "remove") this.#remove();
    else if (action === "driver") this.#openMenu();
    else if (this.mode === "place") this.#whilePlacing(action);
    else this.#whileEditing(action);
    this.#draw();
  }

  #whileEditing(action) {
    const count = this.#causes.length;
    const step = { left: -1, up: -1, right: 1, down: 1 }[action];
    if (step) this.#selected = this.#causes[(this.#causes.indexOf(this.#selected) + step + count) % count] ?? null;
    else if (action === "add") this.#addAtFreeWord();
    else if (action === "cancel") this.#reset();
    else this.#selected = this.#causes[action - 1] ?? this.#selected;
  }

  #whilePlacing(action) {
    if (action === "confirm") return this.#openMenu();
    if (action === "cancel") return this.#remove();
    const stops = (["up", "down"].includes(action) ? spans.clauseStarts : spans.freeWords)(this.#words, this.#others());
    const { start } = this.#selected;
    if (["right", "down"].includes(action)) this.#moveTo(stops.find((word) => word.start > start));
    if (["left", "up"].includes(action)) this.#moveTo(stops.findLast((word) => word.start < start));
  }

  #inMenu(action) {
    const columns = this.options.filter(({ offsetTop }) => offsetTop === this.options[0].offsetTop).length;
    const step = { left: -1, right: 1, up: -columns, down: columns }[action];
    if (step) {
      if (this.options[this.#menuIndex + step]) this.#menuIndex += step;
    } else if (action === "cancel") {
      this.#dropHalfMade();
    } else {
      this.#change({ driver: action === "confirm" ? this.options[this.#menuIndex].dataset.driver : action });
      this.mode = "edit";
    }
  }

  #reset() {
    this.#causes = this.#given.map((cause) => ({ ...cause }));
    this.#selected = this.#causes[0] ?? null;
    this.mode = "edit";
  }

  #others() {
    return this.#causes.filter((cause) => cause !== this.#selected);
  }

  /** What a person has touched is no longer in doubt. */
  #change(fields) {
    if (!this.#selected || !fields) return;
    Object.assign(this.#selected, fields, { confidence: undefined });
    this.#causes.sort(byStart);
  }

  #moveTo(span) {
    this.#change(span && { start: span.start, end: span.end });
  }

  #resize(side, step) {
    if (this.#selected) this.#moveTo(spans.resized(this.#selected, side, step, this.#words, this.#others()));
  }

  #remove() {
    const index = this.#causes.indexOf(this.#selected);
    this.#causes = this.#others();
    this.#selected = this.#causes[index] ?? this.#causes.at(-1) ?? null;
    this.mode = "edit";
  }

  #dropHalfMade() {
    if (this.#selected && !this.#selected.driver) this.#remove();
    this.mode = "edit";
  }

  #add(span) {
    const like = this.#selected ?? this.#given[0]; // One that is removed and marked afresh seldom turns round.
    this.#selected = { direction: like?.direction ?? "up" };
    this.#causes.push(this.#selected);
    this.#moveTo(span);
  }

  #addAtFreeWord() {
    const [first] = spans.freeWords(this.#words, this.#causes);
    if (!first) return;
    this.#add(first);
    this.mode = "place";
  }

  #openMenu() {
    if (!this.#selected) return;
    this.#menuIndex = Math.max(0, this.options.findIndex(({ dataset }) => dataset.driver === this.#selected.driver));
    this.mode = "driver";
  }

  #click({ target, detail }) {
    const button = target.closest("[data-edit], [data-driver]");
    if (!button) return;
    if (detail) button.blur(); // After a mouse click, Enter must accept, not press this again.
    if (detail > 1 && button.dataset.edit === "confirm") return; // The next sentence is unread.
    if (this.mode === "driver" && !button.dataset.driver) this.#run("cancel");
    else this.#run(button.dataset.driver ?? button.dataset.edit);
  }

  #wordAt({ clientX, clientY }) {
    const start = document.elementFromPoint(clientX, clientY)?.closest(".cause-editor .word")?.dataset.start;
    return this.#words.find((word) => String(word.start) === start);
  }

  #press(event) {
    if (event.button) return;
    const cause = this.#causes[event.target.closest("[data-index]")?.dataset.index];
    this.#drag = { x: event.clientX, y: event.clientY, from: this.#wordAt(event), cause, edit: event.target.dataset.edit };
    this.sentence.setPointerCapture(event.pointerId);
  }

  /** Only a class changes until the pointer is let go, so that no word moves under it. */
  #move(event) {
    const drag = this.#drag;
    const to = drag?.from && this.#wordAt(event);
    if (!to || Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < DRAG_PIXELS) return;
    drag.span = spans.dragged(drag.from, to, this.#words, this.#causes);
    for (const node of this.sentence.querySelectorAll(".word")) {
      const start = Number(node.dataset.start);
      node.classList.toggle("dragged", start >= drag.span?.start && start < drag.span?.end);
    }
  }

  #release() {
    if (!this.#drag) return;
    const { span, cause, edit } = this.#drag;
    if (span || cause !== this.#selected) this.#dropHalfMade();
    if (span) this.#cover(span);
    else if (this.#causes.includes(cause)) this.#selected = cause;
    if (!span && edit && this.mode !== "driver") this.#run(edit);
    this.#draw();
  }

  /** A drag over causes makes one of them, and a drag over none makes a new one. */
  #cover(span) {
    const [kept, ...swallowed] = this.#causes.filter((cause) => spans.overlap(cause, span));
    this.#causes = this.#causes.filter((cause) => !swallowed.includes(cause));
    if (kept) {
      this.#selected = kept;
      this.#moveTo(span);
    } else {
      this.#add(span);
      this.#openMenu();
    }
  }

  #draw() {
    this.#drag = null;
    this.sentence.replaceChildren(...marked(this.#words, this.#causes, this.#selected));
    const state = this.mode === "edit" && !this.#causes.length ? "none" : this.mode;
    for (const part of this.tools.querySelectorAll("[data-mode]")) part.hidden = !part.dataset.mode.split(" ").includes(state);
    for (const [index, option] of this.options.entries()) option.classList.toggle("selected", index === this.#menuIndex);
    const mark = this.sentence.querySelector(".selected mark");
    const spoken = this.mode === "driver" ? this.options[this.#menuIndex].textContent : mark && describe(this.#selected);
    this.tools.querySelector("[role=status]").textContent = mark ? `${mark.textContent}: ${spoken}` : "";
    mark?.scrollIntoView({ block: "nearest" });
  }
}
