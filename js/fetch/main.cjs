// Downloads pages for `fetch-specs`. Reads a JSON array of URLs, and answers for each as it
// arrives: {index, error}, or {index, html, links, blocks}.
"use strict";

const { json } = require("node:stream/consumers");
const { setTimeout: sleep } = require("node:timers/promises");
const { sendAnswer } = require("../answer.cjs");
const { readPage } = require("./page.cjs");

const AT_A_TIME = 4;
const ATTEMPTS = 4;
const TIMEOUT_MS = 60_000;
const MAX_WAIT_MS = 30_000;
const MAX_PAGE_BYTES = 64 << 20;
const headers = { "user-agent": `css-fuzzer/${require("../../package.json").version}` };

/** @param {Response} response */
async function textOf(response) {
  let size = 0;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > MAX_PAGE_BYTES) throw new RangeError("larger than 64 MiB");
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

/**
 * @param {string} url
 * @returns {Promise<{ html: string } | { error: string, isFinal: boolean, waitMs?: number }>}
 */
async function attempt(url) {
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return { html: await textOf(response) };
    await response.body?.cancel();
    const retryAfter = response.headers.get("retry-after") ?? "";
    return {
      error: `HTTP ${response.status} ${response.statusText}`.trim(),
      isFinal: response.status !== 429 && response.status < 500,
      waitMs: Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now(),
    };
  } catch (thrown) {
    const error = /** @type {Error & { cause?: NodeJS.ErrnoException }} */ (thrown);
    return {
      error: error.cause?.message || error.cause?.code || error.message,
      isFinal: error instanceof RangeError,
    };
  }
}

/** @param {string} url */
async function download(url) {
  for (let tried = 1; ; tried++) {
    const answer = await attempt(url);
    if ("html" in answer) return { html: answer.html, ...(await readPage(answer.html)) };
    if (answer.isFinal || tried === ATTEMPTS) return { error: answer.error };
    await sleep(Math.min(Math.max(answer.waitMs || 0, 125 * 2 ** tried), MAX_WAIT_MS));
  }
}

async function main() {
  const urls = /** @type {string[]} */ (await json(process.stdin));
  const pending = urls.entries();
  const work = async () => {
    for (const [index, url] of pending) {
      sendAnswer({ index, ...(await download(url)) });
    }
  };
  await Promise.all(Array.from({ length: AT_A_TIME }, work));
}

void main();
