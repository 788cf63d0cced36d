// As much of a browser as outbox.js and deck.js use, with a clock and a server that a test moves by hand.

import { webcrypto } from "node:crypto";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const SOURCE = new URL("../../static/js/", import.meta.url);

export class Storage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

const settle = () => new Promise((resolve) => setImmediate(resolve));

/** Node keeps one instance of a module for each path, and a page that is opened needs its own. */
async function freshModules() {
  const folder = mkdtempSync(join(tmpdir(), "youin-js-"));
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  for (const name of ["outbox.js", "deck.js"]) copyFileSync(new URL(name, SOURCE), join(folder, name));
  const load = (name) => import(pathToFileURL(join(folder, name)));
  try {
    return { outbox: await load("outbox.js"), Deck: (await load("deck.js")).Deck };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Any earlier page is gone for good, like a tab that was killed. Give its `storage` to open one in the same browser. */
export async function openPage({ storage = new Storage(), user = "7" } = {}) {
  const listeners = [];
  const timers = new Set();
  const calls = []; // Those that have had no reply.
  let now = 0;

  const globals = {
    crypto: webcrypto,
    localStorage: storage,
    document: { body: { dataset: { user, joined: "1700000000" } }, cookie: "csrftoken=token" },
    addEventListener: (type, listener) => listeners.push({ type, listener }),
    setTimeout(run, ms) {
      const timer = { run, at: now + ms };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => timers.delete(timer),
    fetch: (url, { body }) => new Promise((resolve, reject) => calls.push({ url, body: JSON.parse(body), resolve, reject })),
  };
  for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value, configurable: true });

  async function end(url, finish) {
    const index = calls.findIndex((call) => call.url === url);
    if (index < 0) throw new Error(`Nothing has been sent to ${url}`);
    const [call] = calls.splice(index, 1);
    finish(call);
    await settle();
    return call.body;
  }

  return {
    ...(await freshModules()),
    storage,
    calls,
    /** Reply to the oldest call to this address, and give what it sent. With no `json`, the reply is not JSON. */
    reply: (url, status, json) =>
      end(url, ({ resolve }) => {
        const read = async () => json ?? JSON.parse("<html>");
        resolve({ status, ok: status < 300, json: read });
      }),
    drop: (url) => end(url, ({ reject }) => reject(new TypeError("Failed to fetch"))),
    async wait(ms) {
      now += ms;
      for (const timer of [...timers].filter(({ at }) => at <= now)) if (timers.delete(timer)) timer.run();
      await settle();
    },
    fire(type, event) {
      for (const each of listeners) if (each.type === type) each.listener(event);
    },
  };
}
