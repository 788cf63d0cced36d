// The counts at the top of a screen. They move with each key, and are read from the server again when in doubt.

import * as outbox from "./outbox.js";

const byId = (id) => document.getElementById(id);

export class Counts {
  #done;
  #today; // Undefined on a screen that has no count for today.
  #dayEndsAt;
  #isDoubtful;
  #changes = 0;

  constructor(config) {
    const unsent = outbox.pending().filter(({ url, body }) => url === config.urls.answers && outbox.isSameLine(body, config.scope));
    this.#take(config);
    this.#isDoubtful = unsent.length > 0; // The page's counts may or may not include them.
    for (const { body } of unsent) this.add((body.label ?? body.causes) ? 1 : -1);
  }

  #take({ done, today }) {
    this.#done = done;
    this.#today = today?.count;
    this.#dayEndsAt = today ? Date.now() + 1000 * today.seconds_left : Infinity;
  }

  add(step) {
    this.#changes += 1;
    this.#done += step;
    if (this.#today !== undefined) this.#today = Math.max(0, this.#today + step);
  }

  doubt() {
    this.#isDoubtful = true;
  }

  /** Call it only while the outbox is empty. */
  async settle() {
    if (!this.#isDoubtful && Date.now() < this.#dayEndsAt) return;
    this.#isDoubtful = false;
    this.#dayEndsAt = Infinity;
    const before = this.#changes;
    const stored = (await outbox.fetchPage())?.getElementById("config");
    if (stored && this.#changes === before) this.#take(JSON.parse(stored.textContent));
    else this.#isDoubtful = true;
    this.draw();
  }

  draw() {
    byId("done").textContent = this.#done.toLocaleString();
    if (byId("today")) byId("today").textContent = this.#today.toLocaleString();
    if (!byId("goal")) return;
    byId("goal").value = this.#today;
    byId("goal-met").hidden = this.#today < byId("goal").max;
  }
}
