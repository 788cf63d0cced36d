import assert from "node:assert/strict";
import test from "node:test";

import { Storage, openPage } from "./browser.mjs";

const LABELS = "/labels/";
const answer = (sentence, more) => ({ sentence, label: "factor", request_id: `id-${sentence}`, ...more });
const sentencesOf = (entries) => entries.map(({ body }) => body.sentence);
const accept = (page) => page.reply(LABELS, 201, {});

async function pageWith(...answers) {
  const page = await openPage();
  for (const body of answers) page.outbox.add(LABELS, body);
  return page;
}

test("answers are stored at once, go one at a time in order, and leave only when the server has them", async () => {
  const page = await pageWith(answer(1), answer(2), answer(3));
  for (const sentence of [1, 2, 3]) {
    assert.equal(Object.keys(page.storage).length, 4 - sentence);
    assert.deepEqual(sentencesOf(page.calls), [sentence]);
    await accept(page);
  }
  assert.deepEqual(Object.keys(page.storage), []);
});

test("while offline, the same answer is tried again, less and less often", async () => {
  const page = await pageWith(answer(1), answer(2));
  for (const ms of [500, 1000, 2000, 4000, 4000]) {
    assert.deepEqual(await page.drop(LABELS), answer(1));
    assert.equal(page.outbox.currentTrouble(), "offline");
    await page.wait(ms - 1);
    assert.equal(page.calls.length, 0);
    await page.wait(1);
  }
  await accept(page);
  assert.deepEqual([page.outbox.currentTrouble(), sentencesOf(page.calls)], [null, [2]]);
});

for (const [status, json, trouble] of [
  [503, undefined, "offline"],
  [429, { detail: "Slow down" }, "offline"],
  [200, undefined, "offline"], // A proxy's page.
  [401, { detail: "Sign in" }, "signed-out"],
  [403, { detail: "CSRF Failed" }, "signed-out"],
  [401, { code: "deactivated" }, "deactivated"],
]) {
  test(`an answer waits for as long as the reply is ${status} ${JSON.stringify(json)}`, async () => {
    const page = await pageWith(answer(1));
    for (let tries = 0; tries < 5; tries += 1) {
      await page.reply(LABELS, status, json);
      await page.wait(4000);
    }
    assert.deepEqual([page.outbox.currentTrouble(), sentencesOf(page.outbox.pending())], [trouble, [1]]);
  });
}

test("another call that works does not hide that answers are stuck", async () => {
  const page = await pageWith(answer(1));
  await page.drop(LABELS);
  page.outbox.post("/next/", {});
  await page.reply("/next/", 200, []);
  assert.equal(page.outbox.currentTrouble(), "offline");
});

test("a refused answer is kept with its reason, holds up no other, and can be retried or discarded", async () => {
  const page = await pageWith(answer(1), answer(2));
  await page.reply(LABELS, 409, { detail: "Closed" });
  await accept(page);
  assert.deepEqual(page.outbox.refused().map(({ refusal }) => refusal), ["Closed"]);
  page.outbox.retryRefused();
  assert.deepEqual(await page.reply(LABELS, 404, { detail: "Gone" }), answer(1));
  page.outbox.discardRefused();
  assert.deepEqual(Object.keys(page.storage), []);
});

test("an answer that the server fails on three times is set aside, and is tried again by the next page", async () => {
  const page = await pageWith(answer(1), answer(2), answer(3));
  for (let tries = 0; tries < 3; tries += 1) {
    assert.deepEqual(await page.reply(LABELS, 500), answer(1));
    await page.wait(4000);
  }
  await page.reply(LABELS, 400, { detail: "Bad" });
  await accept(page);
  const next = await openPage({ storage: page.storage });
  await accept(next);
  assert.deepEqual([sentencesOf(next.outbox.refused()), next.calls], [[2], []]);
});

for (const line of [{ audit: 4 }, { ruling: true }, { recheck: 4 }]) {
  test(`only a newer answer in the same line replaces a refused one: ${JSON.stringify(line)}`, async () => {
    const page = await pageWith(answer(1, line), answer(1), answer(2, line));
    await page.reply(LABELS, 403, { detail: "No" });
    await accept(page);
    await accept(page);
    assert.equal(page.outbox.refused().length, 1);
    page.outbox.add(LABELS, answer(1, { ...line, label: "wrong" }));
    await accept(page);
    assert.deepEqual(page.outbox.refused(), []);
  });
}

test("what a killed tab left is sent by that person's next page, and by nobody else's", async () => {
  const { storage } = await pageWith(answer(1), answer(2));
  assert.deepEqual((await openPage({ storage, user: "8" })).calls, []);
  const page = await openPage({ storage });
  assert.deepEqual([await accept(page), await accept(page)], [answer(1), answer(2)]);
});

test("with storage full, answers still go, and leaving is questioned until they have", async () => {
  class Full extends Storage {
    setItem() {
      throw new Error("QuotaExceededError");
    }
  }
  const page = await openPage({ storage: new Full() });
  let warnings = 0;
  const leave = () => page.fire("beforeunload", { preventDefault: () => (warnings += 1) });
  page.outbox.add(LABELS, answer(1));
  leave();
  assert.deepEqual(await accept(page), answer(1));
  leave();
  assert.equal(warnings, 1);
});

test("request ids are UUIDs, and differ", async () => {
  const { outbox } = await openPage();
  const ids = new Set(Array.from({ length: 100 }, outbox.uuid));
  assert.equal(ids.size, 100);
  for (const id of ids) assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
});
