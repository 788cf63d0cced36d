// The sentences that this browser holds. The first is the one on screen; the rest are ready behind it.

import * as outbox from "./outbox.js";

const MAX_CARDS_PER_CALL = 200;
const SYNC_EVERY_CARDS = 5;
const SYNC_EVERY_MS = 5000;
const SYNC_WHEN_EMPTY_MS = 2000;
const SYNC_WHEN_SETTLING_MS = 250;

const SPARE_SCREEN = "youin:spare-screen";

/** Each window has sentences of its own. One that closes or reloads leaves its name, and so them, to the next. */
function nameScreen() {
  try {
    const name = localStorage.getItem(SPARE_SCREEN) ?? outbox.uuid();
    localStorage.removeItem(SPARE_SCREEN);
    addEventListener("pagehide", () => localStorage.setItem(SPARE_SCREEN, name));
    return name;
  } catch {
    return outbox.uuid();
  }
}

const isIn = (cards, id) => cards.some((card) => card.id === id);

export class Deck {
  cards = [];
  isExhausted = false; // The server had nothing more, as opposed to not having answered yet.
  isPaused = false;
  isShutOut = false; // The person has been removed, has lost the role, or is deactivated.
  mustPractise = false; // Or has yet to reach the pass mark.
  guidelineVersion = 0; // The project's, as of the last cards that came.
  hasLostCard = false; // One that was put off and taken back had gone to a colleague.
  #unsettled = new Set(); // Sentences that a reply now on its way may be out of date about.
  #staleIds = []; // To be handed back with the next call.
  #takenSinceSync = 0;
  #isSyncing = false;
  #timer;

  constructor({ urls, scope, deck_size }, onChange) {
    this.size = deck_size;
    this.urls = urls;
    this.scope = { ...scope, screen: nameScreen() };
    this.onChange = onChange;
  }

  get current() {
    return this.isPaused ? undefined : this.cards[0];
  }

  advance() {
    const card = this.cards.shift();
    this.#unsettled.add(card.id);
    this.isExhausted = this.hasLostCard = false;
    this.#takenSinceSync += 1;
    if (this.#takenSinceSync >= SYNC_EVERY_CARDS || this.cards.length < SYNC_EVERY_CARDS) this.#syncIn(0);
  }

  putBack(card) {
    this.hasLostCard = false;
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
    this.isPaused = false;
    this.isExhausted = false;
    this.onChange();
    this.sync();
  }

  async sync() {
    if (this.#isSyncing || this.isPaused) return;
    this.#isSyncing = true;
    this.#takenSinceSync = 0;
    const unsent = outbox.pending().filter(({ url }) => [this.urls.answers, this.urls.labels, this.urls.later].includes(url));
    this.#unsettled = new Set(unsent.map(({ body }) => body.sentence));
    const release = this.#staleIds.filter((id) => !isIn(this.cards, id));
    try {
      // The server still counts the unsettled ones as held.
      const count = Math.min(MAX_CARDS_PER_CALL, this.size + this.#unsettled.size);
      const held = await outbox.post(this.urls.next, { ...this.scope, count, release });
      this.#staleIds = [];
      this.isShutOut = this.mustPractise = false;
      this.guidelineVersion = held[0]?.guideline_version ?? this.guidelineVersion;
      if (!this.isPaused) this.#merge(held);
    } catch (error) {
      this.isShutOut ||= error instanceof outbox.Refusal || outbox.currentTrouble() === "deactivated";
      if (error instanceof outbox.Refusal) this.mustPractise = error.code === "practice";
      if (this.isShutOut) this.cards = [];
    }
    this.#isSyncing = false;
    const awaitsLease = this.current?.needsLease && !outbox.pending().length;
    const isBehind = awaitsLease || this.#staleIds.length || this.#takenSinceSync >= SYNC_EVERY_CARDS;
    const isSettling = !this.isExhausted && !this.isShutOut && !outbox.currentTrouble();
    const waitWhenEmpty = isSettling ? SYNC_WHEN_SETTLING_MS : SYNC_WHEN_EMPTY_MS;
    const wait = this.cards.length ? SYNC_EVERY_MS : waitWhenEmpty;
    this.#syncIn(isBehind && !outbox.currentTrouble() ? 0 : wait);
    this.onChange();
  }

  #syncIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), ms);
  }

  /** Follow the server, except that the sentence on screen stays, unless it was never the person's to take back. */
  #merge(held) {
    const isUnsettled = (card) => this.#unsettled.has(card.id);
    const isLost = (card) => card.needsLease && !isUnsettled(card) && !isIn(held, card.id);
    this.hasLostCard ||= this.cards.some(isLost);
    const kept = this.cards.filter(
      (card, index) => (index === 0 && !isLost(card)) || isUnsettled(card) || (card.wasUndone && isIn(held, card.id)),
    );
    for (const card of kept) card.needsLease &&= isUnsettled(card);
    const others = held.filter((card) => !isUnsettled(card) && !isIn(kept, card.id));
    others.sort((one, other) => one.stale - other.stale || one.rank - other.rank);

    // The model has moved on from the stale ones. The next call, which follows at once, trades them in.
    this.#staleIds = others.filter((card) => card.stale).map((card) => card.id);
    this.cards = [...kept, ...others.filter((card) => !card.stale)];
    // Not while the last answers are on their way, or the report that is offered next would lack them.
    this.isExhausted = !this.cards.length && !this.#staleIds.length && !held.some(isUnsettled);
  }
}
