// Answers on their way to the server. Each is written to localStorage before anything else happens,
// is sent in order, and is removed only once the server has it. Sending one twice is harmless.

const USER = document.body.dataset.user;
// Another installation at the same address has other sentences under the same ids.
const PREFIX = `youin:outbox:${USER}-${document.body.dataset.joined}:`;
const TIMEOUT_MS = 15000;
const RETRY_MS = [500, 1000, 2000, 4000];
const REFUSALS = [400, 403, 404, 409];
const OUTAGES = [408, 429, 502, 503, 504];
const MAX_FAULTS = 3; // Then an answer is set aside, so that those behind it can go.
const LINE_FIELDS = ["audit", "ruling", "recheck"];

const unstored = new Map(); // For a browser whose storage is full or switched off.
const listeners = [];
let trouble = null; // "offline", "signed-out" or "deactivated": how the last call went.
let sendTrouble = null; // The same for the last answer, which a call that works meanwhile must not hide.
let failures = 0;
let isSending = false;
let lastTimestamp = 0;

export class Refusal extends Error {
  constructor(reply) {
    super(reply.detail ?? JSON.stringify(reply));
    this.code = reply.code;
  }
}
class Fault extends Error {} // The server is there, but failed on this call.

/** POST JSON. Throws a Refusal when trying again cannot help. */
export async function post(url, body) {
  let problem = "offline";
  try {
    const response = await fetch(url, {
      method: "POST",
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
      redirect: "error", // A proxy's sign-in page must not pass for a successful save.
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
        "X-Youin-User": USER,
      },
    });
    if (OUTAGES.includes(response.status)) throw new Error(response.statusText);
    if (response.ok) {
      const reply = response.status === 204 ? null : await response.json();
      problem = null;
      return reply;
    }
    const reply = await response.json().catch(() => null);
    if (response.status === 401 || reply?.detail?.startsWith("CSRF")) {
      problem = reply?.code === "deactivated" ? "deactivated" : "signed-out";
      throw new Error(problem);
    }
    if (!reply || !REFUSALS.includes(response.status)) throw new Fault(`HTTP ${response.status}`);
    problem = null;
    throw new Refusal(reply);
  } finally {
    trouble = problem;
    notify();
  }
}

/** This page as the server would draw it now, or null. */
export async function fetchPage(parameters = {}) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  try {
    const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response.status < 500 ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

// crypto.randomUUID exists only on HTTPS and localhost.
export function uuid() {
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => (byte % 16).toString(16));
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => digits.pop());
}

export function add(url, body) {
  lastTimestamp = Math.max(Date.now(), lastTimestamp + 1);
  write(`${PREFIX}${lastTimestamp}:${uuid()}`, { url, body });
  send();
}

export const pending = () => entries().filter((entry) => !entry.refusal);
export const refused = () => entries().filter((entry) => entry.refusal);
export const currentTrouble = () => trouble ?? sendTrouble;
export const watch = (listener) => listeners.push(listener);

export function retryRefused(isWanted = () => true) {
  for (const { key, url, body } of refused().filter(isWanted)) write(key, { url, body });
  send();
}

export function discardRefused() {
  for (const { key } of refused()) remove(key);
}

async function send() {
  if (isSending) return;
  isSending = true;
  for (let entry = pending()[0]; entry; entry = pending()[0]) {
    try {
      await post(entry.url, entry.body);
      for (const older of refused().filter((other) => isReplacedBy(other, entry))) remove(older.key);
      remove(entry.key);
    } catch (error) {
      noteFailure(entry, error);
    }
    sendTrouble = trouble;
    failures = trouble ? failures + 1 : 0;
    notify();
    if (trouble) await sleep(RETRY_MS[failures - 1] ?? RETRY_MS.at(-1));
  }
  sendTrouble = null; // Another tab may have sent the last of them.
  notify();
  isSending = false;
}

function noteFailure(entry, error) {
  if (error instanceof Refusal) {
    write(entry.key, { ...entry, refusal: error.message });
  } else if (error instanceof Fault) {
    const faults = (entry.faults ?? 0) + 1;
    const isSetAside = faults >= MAX_FAULTS;
    write(entry.key, { ...entry, faults, refusal: isSetAside ? error.message : undefined });
    if (isSetAside) trouble = null;
  }
}

/** Whether two answers, or scopes, are of the same line of the queue. */
export const isSameLine = (one, other) => LINE_FIELDS.every((name) => one[name] === other[name]);

/** Tried again later, an answer that was set aside would overwrite a newer one. */
function isReplacedBy(older, newer) {
  const isAnswer = "label" in older.body || "causes" in older.body;
  const isSameSubject = older.url === newer.url && older.body.sentence === newer.body.sentence;
  return isAnswer && older.key < newer.key && isSameSubject && isSameLine(older.body, newer.body);
}

export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

// One key an entry, so that two tabs never overwrite each other's.
function entries() {
  const all = new Map([...Object.entries(storage() ?? {}), ...unstored]);
  const keys = [...all.keys()].filter((key) => key.startsWith(PREFIX)).sort();
  return keys.map((key) => ({ ...JSON.parse(all.get(key)), key }));
}

function write(key, entry) {
  try {
    localStorage.setItem(key, JSON.stringify(entry));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(entry));
  }
  notify();
}

function remove(key) {
  storage()?.removeItem(key);
  unstored.delete(key);
  notify();
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

function notify() {
  for (const listener of listeners) listener();
}

addEventListener("storage", notify);
addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});
retryRefused((entry) => entry.faults); // The server may have been mended since.
