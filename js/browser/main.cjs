// Serves engine/meaning/browser_judge.h: `main.cjs SOCKET_PATH CHROMIUM_EXECUTABLE MAX_PAGES`.
// Each line is answered with one line. docs/browser.md has the requests.
"use strict";

const { rmSync } = require("node:fs");
const { createServer } = require("node:net");
const { dirname } = require("node:path");
const { Chromium, PageLost } = require("./chromium.cjs");

const MAX_REMEMBERED_CHARACTERS = 16 << 20;

const [socketPath, executable, maxPages] = process.argv.slice(2);
const folder = dirname(socketPath);
const chromium = new Chromium(executable, Number(maxPages) || 1, folder);

/** @type {Map<string, unknown>} */
const remembered = new Map();
let rememberedCharacters = 0;

/**
 * The page's answer to each job, or null for a job that kills or stalls it when it runs alone.
 * @param {"answer" | "runTrial" | "parseFragment"} method
 * @param {unknown[]} jobs
 * @returns {Promise<unknown[]>}
 */
async function runAll(method, jobs, isRetry = false) {
  /** @type {unknown[]} */
  const answers = [];
  if (jobs.length === 0) return answers;
  try {
    return await chromium.run(method, jobs);
  } catch (error) {
    if (!(error instanceof PageLost)) throw error;
  }
  if (jobs.length === 1) return isRetry ? [null] : runAll(method, jobs, true);
  const size = Math.ceil(jobs.length / 16);
  for (let at = 0; at < jobs.length; at += size) {
    for (const each of await runAll(method, jobs.slice(at, at + size), true)) answers.push(each);
  }
  return answers;
}

/**
 * A question has one answer for the life of a browser, and most are asked again and again.
 * @param {string[]} questions
 */
async function answerAll(questions) {
  const known = questions.map((question) => remembered.get(question));
  const fresh = await runAll(
    "answer",
    questions.filter((_, at) => known[at] === undefined),
  );
  if (rememberedCharacters > MAX_REMEMBERED_CHARACTERS) {
    remembered.clear();
    rememberedCharacters = 0;
  }
  let next = 0;
  return questions.map((question, at) => {
    if (known[at] !== undefined) return known[at];
    const answer = fresh[next++];
    if (answer !== null) remembered.set(question, answer);
    rememberedCharacters += question.length + String(answer).length + 32;
    return answer;
  });
}

/** @param {string} line */
async function respond(line) {
  try {
    const request = JSON.parse(line);
    if (request.questions) return { answers: await answerAll(request.questions) };
    if (request.trials) return { answers: await runAll("runTrial", request.trials) };
    if (request.fragments) return { answers: await runAll("parseFragment", request.fragments) };
    return { version: await chromium.version() };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message };
  }
}

/** @type {Map<string, Promise<object>>} */
const undelivered = new Map();

/**
 * A lane that is killed while it waits asks the same again. Starting over each time, a slow request
 * might never be answered.
 * @param {import("node:net").Socket} socket
 * @param {string} line
 */
async function deliver(socket, line) {
  const answer = undelivered.get(line) ?? respond(line);
  undelivered.set(line, answer);
  const text = JSON.stringify(await answer);
  if (!socket.writable) return;
  undelivered.delete(line);
  socket.write(`${text}\n`);
}

/** @param {import("node:net").Socket} socket */
function serve(socket) {
  let unfinished = "";
  let turn = Promise.resolve();
  socket.setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("data", (/** @type {string} */ chunk) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) turn = turn.then(() => deliver(socket, line));
  });
}

function stop() {
  // Playwright's own exit handler, which is older than this one, kills Chromium's process group.
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  process.exit(0);
}

createServer(serve).listen(socketPath);
process.stdin.on("end", stop).on("error", stop).resume();
process.on("SIGTERM", stop).on("SIGHUP", stop);
// Ctrl-C reaches the whole process group, and the supervisor may still need answers.
process.on("SIGINT", () => {});
