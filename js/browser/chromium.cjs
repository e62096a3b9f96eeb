// One headless Chromium and its pages, started on demand and again when they are lost.
"use strict";

const { fragmentParser, treeWriter } = require("./page-markup.cjs");
const { answerer } = require("./page-questions.cjs");
const { trialRunner } = require("./page-trials.cjs");

const PATIENCE_MS = 5000;
const PATIENCE_MS_PER_CHARACTER = 0.01;
// Chromium keeps every name that it has seen, so a page is replaced after this many jobs, or at
// this age.
const JOBS_PER_PAGE = 200_000;
const MS_PER_PAGE = 60_000;
// For a browser that dies as it starts or works, which may be someone else's doing.
const ATTEMPTS = 3;

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  // This fails addresses as well as names, loopback too.
  "--host-resolver-rules=MAP * ~NOTFOUND",
];

// The frame inherits the policy, and its sandbox stops scripts, refreshes and navigation.
const PAGE = `<!doctype html>
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<base href="https://case.invalid/a/b/c/">
<body style="opacity:0;overflow:hidden"><iframe sandbox="allow-same-origin" srcdoc="<!doctype html>"></iframe>`;

const SCRIPT = `{
  const methods = {
    answer: (${answerer})(),
    runTrial: (${trialRunner})(),
    parseFragment: (${fragmentParser})((${treeWriter})(window)),
  };
  globalThis.run = async (method, jobs) => {
    const answers = [];
    for (const job of JSON.parse(jobs)) {
      try {
        answers.push(await methods[method](job));
      } catch {
        answers.push(null);
      }
    }
    return JSON.stringify(answers);
  };
}`;

/** The page died or stalled. */
class PageLost extends Error {}

/**
 * @typedef {import("playwright-core").BrowserContext} Context
 * @typedef {object} Tab
 * @property {import("playwright-core").Page} page
 * @property {import("playwright-core").CDPSession} session
 * @property {number} jobs
 * @property {number} openedAt
 * @property {boolean} hasCrashed
 */

class Chromium {
  /** @type {Promise<Context> | undefined} */
  #context;
  /** @type {Tab[]} */
  #idle = [];
  /** @type {((value?: unknown) => void)[]} */
  #waiting = [];
  #executable;
  #vacancies;
  #folder;

  /**
   * @param {string} executable
   * @param {number} maxPages
   * @param {string} folder Where the profile and all other temporary files go.
   */
  constructor(executable, maxPages, folder) {
    this.#executable = executable;
    this.#vacancies = maxPages;
    this.#folder = folder;
  }

  async version() {
    return (await this.#started()).browser()?.version();
  }

  /**
   * Calls a method of the page on each job. Throws PageLost, or why Chromium does not start.
   * @param {string} method
   * @param {unknown[]} jobs
   * @returns {Promise<unknown[]>}
   */
  async run(method, jobs) {
    if (this.#vacancies-- <= 0) await new Promise((resume) => this.#waiting.push(resume));
    try {
      for (let attempt = 1; ; attempt++) {
        const context = await this.#started();
        try {
          return await this.#runOnPage(context, method, jobs);
        } catch (error) {
          if (context.browser()?.isConnected() || attempt === ATTEMPTS) throw error;
          await this.#abandon(context);
        }
      }
    } finally {
      this.#vacancies++;
      this.#waiting.shift()?.();
    }
  }

  /**
   * @param {Context} context
   * @param {string} method
   * @param {unknown[]} jobs
   */
  async #runOnPage(context, method, jobs) {
    const expression = `run("${method}", ${JSON.stringify(JSON.stringify(jobs))})`;
    let tab = this.#takeIdle(context);
    try {
      tab ??= await within(3 * PATIENCE_MS, open(context));
      const { result } = await within(
        PATIENCE_MS + PATIENCE_MS_PER_CHARACTER * expression.length,
        tab.session.send("Runtime.evaluate", { expression, awaitPromise: true }),
        tab.page,
      );
      const answers = JSON.parse(result.value);
      tab.jobs += jobs.length;
      this.#idle.push(tab);
      return answers;
    } catch {
      // A browser that cannot open or close a page is stuck itself.
      const closing = tab ? within(PATIENCE_MS, tab.page.close()) : Promise.reject();
      await closing.catch(() => this.#abandon(context));
      throw new PageLost();
    }
  }

  /**
   * An idle page that is fit for work. Those that it passes over are closed.
   * @param {Context} context
   */
  #takeIdle(context) {
    for (let tab; (tab = this.#idle.pop()); tab.page.close().catch(() => {})) {
      const isWorn = tab.jobs >= JOBS_PER_PAGE || performance.now() - tab.openedAt >= MS_PER_PAGE;
      if (!isWorn && !tab.hasCrashed && tab.page.context() === context) return tab;
    }
    return undefined;
  }

  /** @param {Context} context */
  async #abandon(context) {
    const current = this.#context;
    // While we wait, another caller may abandon it and start the next.
    if ((await current?.catch(() => {})) !== context || current !== this.#context) return;
    this.#context = undefined;
    this.#idle = [];
    // Playwright kills a browser that does not close when asked.
    context
      .browser()
      ?.close()
      .catch(() => {});
  }

  #started() {
    return (this.#context ??= this.#launchPatiently());
  }

  async #launchPatiently() {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#launch();
      } catch (error) {
        const { cause } = /** @type {Error} */ (error);
        if (attempt === ATTEMPTS || Object(cause).name === "TimeoutError") throw error;
      }
    }
  }

  async #launch() {
    process.env.TMPDIR = this.#folder;
    // Playwright asks for the home folder, which a container's user may not have.
    process.env.HOME ??= this.#folder;
    const { chromium } = require("playwright-core");
    const isRoot = process.getuid?.() === 0;
    const launch = (/** @type {boolean} */ chromiumSandbox) =>
      chromium.launch({
        executablePath: this.#executable,
        args: FLAGS,
        env: { ...process.env, XDG_CONFIG_HOME: this.#folder, XDG_CACHE_HOME: this.#folder },
        chromiumSandbox,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
        timeout: 60_000,
      });
    const browser = await launch(!isRoot)
      .catch((error) => {
        if (isRoot || !/No usable sandbox|sandboxing failed/.test(error.message)) throw error;
        process.stderr.write("css-fuzzer: Chromium has no sandbox here, and runs without one\n");
        return launch(false);
      })
      .catch((error) => {
        throw new Error(`${this.#executable} does not start: ${error.message.split("\n")[0]}`, {
          cause: error,
        });
      });
    const context = await browser.newContext({
      viewport: { width: 1000, height: 720 },
      offline: true,
      serviceWorkers: "block",
    });
    browser.on("disconnected", () => this.#abandon(context));
    return context;
  }
}

/**
 * @param {Context} context
 * @returns {Promise<Tab>}
 */
async function open(context) {
  const page = await context.newPage();
  await page.setContent(PAGE);
  await page.evaluate(SCRIPT);
  const session = await context.newCDPSession(page);
  const tab = { page, session, jobs: 0, openedAt: performance.now(), hasCrashed: false };
  page.on("crash", () => (tab.hasCrashed = true));
  return tab;
}

/**
 * Rejects if the work takes too long, or the page crashes, which leaves its calls unanswered.
 * @template T
 * @param {number} milliseconds
 * @param {Promise<T>} work
 * @param {import("playwright-core").Page} [page]
 * @returns {Promise<T>}
 */
function within(milliseconds, work, page) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, milliseconds);
    page?.on("crash", reject).on("close", reject);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      page?.off("crash", reject).off("close", reject);
    });
  });
}

module.exports = { Chromium, PageLost };
