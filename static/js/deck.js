// The sentences that this browser holds. The first is the one on screen; the rest are ready behind it.

import * as outbox from "./outbox.js";

const SIZE = 48; // Enough for the fastest typist on a slow link.
const SYNC_EVERY_CARDS = 5;
const SYNC_EVERY_MS = 5000;
const SYNC_WHEN_EMPTY_MS = 2000;

export class Deck {
  cards = [];
  isExhausted = false; // The server had nothing more, as opposed to not having answered yet.
  isPaused = false;
  #unsettled = new Set(); // Sentences that a reply now on its way may be out of date about.
  #release = [];
  #playedSinceSync = 0;
  #isSyncing = false;
  #timer;

  constructor({ urls, scope }, onChange) {
    Object.assign(this, { urls, scope, onChange });
  }

  get top() {
    return this.isPaused ? undefined : this.cards[0];
  }

  play() {
    const card = this.cards.shift();
    this.#unsettled.add(card.id);
    this.isExhausted = false;
    if (++this.#playedSinceSync >= SYNC_EVERY_CARDS || this.cards.length < SYNC_EVERY_CARDS) this.#syncIn(0);
  }

  putBack(card) {
    this.#unsettled.add(card.id);
    this.cards = [card, ...this.cards.filter((other) => other.id !== card.id)];
  }

  /** Stop renewing the leases. They may pass to a colleague, so the cards are forgotten. */
  pause() {
    this.isPaused = true;
    this.cards = [];
    this.onChange();
  }

  resume() {
    this.isPaused = this.isExhausted = false;
    this.onChange();
    this.sync();
  }

  async sync() {
    if (this.#isSyncing || this.isPaused) return;
    this.#isSyncing = true;
    this.#playedSinceSync = 0;
    const moves = outbox.pending().filter(({ url }) => url === this.urls.labels || url === this.urls.later);
    this.#unsettled = new Set(moves.map(({ body }) => body.sentence));
    const release = this.#release.filter((id) => !this.cards.some((card) => card.id === id));
    try {
      // The server still counts the unsettled ones as held.
      const count = Math.min(200, SIZE + this.#unsettled.size);
      const held = await outbox.post(this.urls.next, { ...this.scope, count, release });
      this.#release = [];
      if (!this.isPaused) this.#merge(held);
    } catch (error) {
      this.isExhausted = error instanceof outbox.Refusal;
    }
    this.#isSyncing = false;
    const isBehind = this.#release.length || this.#playedSinceSync >= SYNC_EVERY_CARDS;
    const wait = this.cards.length ? SYNC_EVERY_MS : SYNC_WHEN_EMPTY_MS;
    this.#syncIn(isBehind && !outbox.currentTrouble() ? 0 : wait);
    this.onChange();
  }

  #syncIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), ms);
  }

  /** Follow the server, except that the sentence on screen never changes under the reader's eyes. */
  #merge(held) {
    const isHeld = (card) => held.some(({ id }) => id === card.id);
    const kept = this.cards.filter(
      (card, place) => place === 0 || this.#unsettled.has(card.id) || (card.wasUndone && isHeld(card)),
    );
    const others = held.filter(({ id }) => !this.#unsettled.has(id) && !kept.some((card) => card.id === id));
    others.sort((one, other) => one.stale - other.stale || one.rank - other.rank);

    // The model has moved on from the stale ones. The next call, which follows at once, trades them in.
    this.#release = others.filter((card) => card.stale).map((card) => card.id);
    this.cards = [...kept, ...others.filter((card) => !card.stale)];
    this.isExhausted = !this.cards.length && !this.#release.length;
  }
}
