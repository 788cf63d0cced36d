// The guideline on an open screen. When an owner saves a new version, a notice says so at once. What changed opens
// over the next sentence, never over the one being read, whose key may be on its way.

import * as outbox from "./outbox.js";

const RETRY_MS = 5000;

const byId = (id) => document.getElementById(id);
const versionOf = (page) => Number(page?.body.dataset.guidelineVersion);

/** The version that answers are given under. */
export let shownVersion = versionOf(document);
let readVersion = Number(byId("guideline-news").dataset.since); // Older, if it changed while they were away.
let news = null; // This page as the server draws it now, until its guideline has been shown.
let isFetching = false;

export const hasNews = () => Boolean(news);

export async function noteVersion(latest) {
  if (isFetching || !(latest > (versionOf(news) || shownVersion))) return;
  isFetching = true;
  const page = await outbox.fetchPage({ guideline_since: readVersion });
  if (page?.getElementById("guideline-text")) {
    news = page;
    byId("guideline-news").hidden = false;
  } else {
    await outbox.sleep(RETRY_MS);
  }
  isFetching = false;
}

export function open() {
  if (news) {
    shownVersion = versionOf(news);
    byId("guideline-text").replaceWith(news.getElementById("guideline-text"));
    news = null;
  }
  readVersion = shownVersion;
  byId("guideline-news").hidden = true;
  byId("guideline-dialog").showModal();
}
