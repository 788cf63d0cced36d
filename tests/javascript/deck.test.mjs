import assert from "node:assert/strict";
import test from "node:test";

import { openPage } from "./browser.mjs";

const urls = { next: "/next/", answers: "/labels/", labels: "/labels/", later: "/later/" };
const card = (id, more) => ({ id, rank: id, stale: false, guideline_version: 1, ...more });
const cards = (...ids) => ids.map((id) => card(id));
const idsIn = (deck) => deck.cards.map(({ id }) => id);

/** A screen that has been served these cards. `serve` replies to the deck's call, and gives what it asked for. */
async function screenWith(held, scope = {}) {
  const page = await openPage();
  const deck = new page.Deck({ urls, scope, deck_size: 48 }, () => {});
  const serve = (reply) => page.reply(urls.next, 200, reply);
  function answer() {
    page.outbox.add(urls.answers, { sentence: deck.current.id, label: "factor" });
    deck.advance();
  }
  deck.sync();
  return { page, deck, serve, answer, asked: await serve(held) };
}

test("it asks in its scope, and orders what comes by rank", async () => {
  const { deck, asked } = await screenWith(cards(3, 1, 2), { recheck: 5 });
  assert.deepEqual(asked, { recheck: 5, screen: deck.scope.screen, count: 48, release: [] });
  assert.deepEqual(idsIn(deck), [1, 2, 3]);
});

test("the sentence on screen stays, whatever the server now prefers", async () => {
  const { page, deck, serve } = await screenWith(cards(5, 6));
  await page.wait(5000);
  await serve(cards(1, 2));
  assert.deepEqual(idsIn(deck), [5, 1, 2]);
});

test("a sentence whose answer is on its way does not come back, and is asked for on top", async () => {
  const { page, deck, serve, answer } = await screenWith(cards(1, 2, 3, 4));
  answer();
  await page.wait(0);
  answer(); // After the call has left.
  const asked = await serve(cards(1, 2, 3, 4));
  assert.deepEqual([asked.count, idsIn(deck)], [49, [3, 4]]);
});

test("it is exhausted only once the server has the last answer", async () => {
  const { page, deck, serve, answer } = await screenWith(cards(1));
  answer();
  await page.wait(0);
  await serve(cards(1));
  assert.deepEqual([deck.current, deck.isExhausted], [undefined, false]);
  await page.reply(urls.answers, 201, {});
  await page.wait(250);
  await serve([]);
  assert.equal(deck.isExhausted, true);
});

test("stale cards are handed back at once, but not the one on screen", async () => {
  const { page, deck, serve } = await screenWith(cards(1, 2, 3));
  await page.wait(5000);
  await serve([card(1, { stale: true }), card(2, { stale: true }), card(3)]);
  assert.deepEqual(idsIn(deck), [1, 3]);
  await page.wait(0);
  assert.deepEqual((await serve(cards(1, 3, 4))).release, [2]);
});

test("cards that are put back keep the order of the undos", async () => {
  const { page, deck, serve } = await screenWith(cards(1, 2, 3));
  deck.advance();
  deck.advance();
  for (const id of [2, 1]) deck.putBack(card(id, { wasUndone: true, rank: 9 }));
  await page.wait(0);
  await serve([card(3), card(1, { rank: 9 }), card(2, { rank: 9 })]);
  assert.deepEqual(idsIn(deck), [1, 2, 3]);
});

test("a sentence that was put off and has gone to a colleague leaves the screen, and that is said", async () => {
  const { page, deck, serve } = await screenWith(cards(1, 2));
  deck.advance();
  deck.putBack(card(1, { wasUndone: true, needsLease: true }));
  await page.wait(0);
  await serve(cards(2));
  assert.deepEqual([idsIn(deck), deck.hasLostCard], [[2], true]);
});

test("paused, it holds nothing and renews nothing, even if a reply was on its way", async () => {
  const { page, deck, serve } = await screenWith(cards(1, 2));
  await page.wait(5000);
  deck.pause();
  await serve(cards(1, 2));
  await page.wait(60000);
  assert.deepEqual([idsIn(deck), page.calls], [[], []]);
  deck.resume();
  await serve(cards(7));
  assert.equal(deck.current.id, 7);
});

test("offline, it keeps its cards and goes on trying", async () => {
  const { page, deck } = await screenWith(cards(1, 2));
  await page.wait(5000);
  await page.drop(urls.next);
  await page.wait(5000);
  assert.deepEqual([idsIn(deck), deck.isShutOut, page.calls.length], [[1, 2], false, 1]);
});

for (const code of [undefined, "practice"]) {
  test(`a refusal empties it, until the person is let in again: ${code}`, async () => {
    const { page, deck, serve } = await screenWith(cards(1, 2));
    await page.wait(5000);
    await page.reply(urls.next, 403, { detail: "No", code });
    assert.deepEqual([idsIn(deck), deck.isShutOut, deck.mustPractise], [[], true, Boolean(code)]);
    await page.wait(2000);
    await serve(cards(3));
    assert.deepEqual([idsIn(deck), deck.isShutOut, deck.mustPractise], [[3], false, false]);
  });
}

test("it learns of a new guideline even when the only card is the one on screen", async () => {
  const { page, deck, serve } = await screenWith(cards(1));
  await page.wait(5000);
  await serve([card(1, { guideline_version: 2 })]);
  assert.equal(deck.guidelineVersion, 2);
});

test("a window that closes leaves its name to the next one, and to that one only", async () => {
  const { page, deck } = await screenWith([]);
  page.fire("pagehide");
  const { Deck } = await openPage({ storage: page.storage });
  const names = [1, 2].map(() => new Deck({ urls, scope: {} }, () => {}).scope.screen);
  assert.deepEqual(names.map((name) => name === deck.scope.screen), [true, false]);
});
