// docs/failures.md: signals, and what a run cannot have or write.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { close, fuzz as fuzzApi } from "css-fuzzer";
import { needsChromium, withChromium } from "./support/chromium.js";
import { descendants, folder, parseLines, read, readJson, until } from "./support/cli.js";
import { completeSite, serve } from "./support/mirror.js";
import { Census, browserOf, lanesOf, procFile, signal } from "./support/processes.js";
import {
  addon,
  assertFailed,
  assertWhole,
  heedingModes,
  launch,
  native,
  needs,
  snapshot,
} from "./support/stress.js";

const tools = "--adapters=postcss,oxc-css-parser";
const quick = [tools, "--jobs=1"];
const fuzz = ["fuzz", ...quick, "--no-spec-corpus", "--seed=3"];
const hunt = ["hunt", ...quick, "--no-browser", "--seed=3", "--json"];
const mine = ["--adapter=mine=./mine.mjs", "--adapters=mine", "--jobs=1"];
const replay = ["replay", "--file=a.css", "--json"];
const run = (cwd, args, wrapper = []) => launch([...wrapper, ...native, ...args], { cwd }).done;
const exists = (...parts) => fs.existsSync(path.join(...parts));
const statusOf = ({ stdout, stderr }) => parseLines(stdout)[0]?.results[0].status ?? stderr;
const idsIn = (causes) => causes.flatMap(({ id, aliases }) => [id, ...aliases]);

/** A folder whose tool runs this code on `a.css`. */
const toolThat = (code) =>
  folder({
    "a.css": "trigger {}",
    "mine.mjs": `import fs from "node:fs";
      export function parse(css) { if (css.includes("trigger")) { ${code} } }`,
  });

/** Its tool says in which process it waits, and waits for the file `go`. */
const waitingTool = () =>
  toolThat(`fs.appendFileSync("waiting", process.pid + "\\n");
    while (!fs.existsSync("go")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);`);

async function waiter(cwd, child, attempt) {
  const pids = () => (exists(cwd, "waiting") ? read(cwd, "waiting").split("\n") : []);
  await until(() => pids()[attempt] || child.exitCode !== null);
  assert.equal(child.exitCode, null, "the call was given up");
  return Number(pids()[attempt]);
}

const go = (cwd) => fs.writeFileSync(path.join(cwd, "go"), "");

/** What a `fuzz` and a `hunt` that nothing disturbed have written. */
const calm = folder();
await run(calm, [...fuzz, "--iterations=3000", "--out=fuzzed"]);
await run(calm, [...hunt, "--time=300ms", "--out=hunted"]);
const copyOf = (name) => folder(snapshot(path.join(calm, name)));
const findingsIn = (...parts) => fs.readdirSync(path.join(...parts)).sort();
const finding = path.join(
  calm,
  "fuzzed",
  findingsIn(calm, "fuzzed").find((name) => name.startsWith("css-")),
);
const promote = ["promote", finding, tools, "--cases-dir=cases", "--priority=low", "--json"];

describe("signals", () => {
  test("no row of signals at one call makes a crash", async () => {
    const cwd = waitingTool();
    const { child, done } = launch([...addon, ...replay, ...mine, "--timeout-ms=60000"], { cwd });
    const signals = ["SIGSEGV", "SIGABRT", "SIGSEGV", "SIGHUP", "SIGABRT"];
    for (const [attempt, name] of signals.entries())
      signal(await waiter(cwd, child, attempt), name);
    go(cwd);
    assert.equal(statusOf(await done), "accepted");
  });

  test("nor does a kill of a tool that is a program", async () => {
    const cwd = folder({
      "a.css": "trigger {}",
      "tool.sh": `while read -r line; do
        case $line in *trigger*) echo $$ >> waiting; until [ -e go ]; do sleep 0.01; done;; esac
        echo '{"status":"accepted"}'
      done`,
    });
    const tool = ["--adapter=mine=cmd:sh tool.sh", "--adapters=mine", "--timeout-ms=60000"];
    const { child, done } = launch([...native, ...replay, ...tool], { cwd });
    for (const attempt of [0, 1]) signal(await waiter(cwd, child, attempt), "SIGKILL");
    go(cwd);
    assert.equal(statusOf(await done), "accepted");
  });

  test("a tool that signals itself has crashed", async () => {
    for (const name of ["SIGSEGV", "SIGKILL"]) {
      const cwd = toolThat(`process.kill(process.pid, "${name}"); for (;;);`);
      const [{ results }] = parseLines((await run(cwd, [...replay, ...mine])).stdout);
      assert.deepEqual([results[0].status, results[0].message], ["crashed", name]);
    }
  });

  test("a stop is no hang, and a lane that stays stopped is woken", async () => {
    const suspend = async (isWhole) => {
      const cwd = waitingTool();
      const { child, done } = launch([...native, ...replay, ...mine], { cwd });
      await waiter(cwd, child, 0);
      const [keeper, worker] = lanesOf(child.pid);
      for (const pid of isWhole ? [child.pid, keeper, worker] : [worker, keeper]) {
        signal(pid, "SIGSTOP");
        if (isWhole) await until(() => procFile(pid, "stat").includes(") T "));
      }
      if (isWhole) {
        await sleep(2200);
        signal(child.pid, "SIGCONT");
        await until(() => !procFile(worker, "stat").includes(") T "));
      }
      go(cwd);
      return statusOf(await done);
    };
    assert.deepEqual(await Promise.all([true, false].map(suspend)), ["accepted", "accepted"]);
  });

  test("any signal to any process of a lane changes no finding", async () => {
    const out = folder();
    const before = descendants(process.pid);
    const options = { adapters: ["postcss", "oxc-css-parser"], jobs: 1, seed: 3, iterations: 3000 };
    const campaign = fuzzApi({ ...options, noSpecCorpus: true, out }).then((summary) => summary);
    const victims = () => lanesOf(process.pid).filter((pid) => !before.includes(pid));
    try {
      await until(() => fs.readdirSync(out).length > 0);
      for (const [round, name] of ["SEGV", "ABRT", "STOP", "HUP", "STOP", "TERM"].entries()) {
        const pids = victims().reverse();
        if (pids.length > 0) signal(pids[round % pids.length], `SIG${name}`);
        await sleep(20);
      }
      await campaign;
    } finally {
      close();
    }
    assert.deepEqual(findingsIn(out), findingsIn(calm, "fuzzed"));
    assert.deepEqual(victims(), []);
  });

  for (const [name, program, status] of [
    ["SIGTERM", addon, 143],
    ["SIGHUP", native, 129],
    ["SIGKILL", native, "SIGKILL"],
  ]) {
    test(`after ${name}, a hunt has all that it announced`, async () => {
      const cwd = folder();
      const { child, done } = launch([...program, ...hunt, "--out=out"], { cwd });
      await until(() => exists(cwd, "out/causes.json") && readJson(cwd, "out/causes.json").length);
      const census = new Census();
      census.add(descendants(child.pid));
      for (const pid of lanesOf(child.pid)) signal(pid, "SIGSTOP");
      child.kill(name);
      const ended = await done;
      assert.equal(ended.status, status, ended.stderr);
      await until(() => census.survivors().length === 0);
      assert.equal(exists(cwd, "out/report.html"), name !== "SIGKILL");
      assert.equal((await run(cwd, ["merge", "out", "--out=merged"])).status, 0);
      const kept = idsIn(readJson(cwd, "merged/causes.json"));
      for (const row of parseLines(ended.stdout))
        assert.ok(row.type !== "cause" || kept.includes(row.id), row.id);
      if (name !== "SIGKILL") assertWhole(path.join(cwd, "out"));
    });
  }

  test("a run outlives its browser's service, and leaves nothing", needsChromium, async (t) => {
    // Chromium's own sockets need a short path.
    const TMPDIR = fs.mkdtempSync("/tmp/stress-");
    t.after(() => fs.rmSync(TMPDIR, { recursive: true }));
    const cwd = folder();
    const args = ["fuzz", "--oracles=meaning", "--adapters=lightningcss", "--jobs=1"];
    const { child, done } = launch(
      [...native, ...args, "--no-spec-corpus", "--iterations=20", "--out=out"],
      { cwd, env: { ...withChromium, TMPDIR } },
    );
    const census = new Census();
    const isZygote = (pid) => procFile(pid, "cmdline").includes("--type=zygote");
    await until(() => child.exitCode !== null || browserOf(child.pid).some(isZygote));
    if (child.exitCode !== null) assert.fail((await done).stderr);
    census.add(descendants(child.pid));
    const [service, ...browser] = browserOf(child.pid);
    // So that Chromium cannot leave by itself.
    for (const pid of browser) signal(pid, "SIGSTOP");
    signal(service, "SIGABRT");
    await until(() => (census.add(descendants(child.pid)), child.exitCode !== null));
    const { status, stderr } = await done;
    assert.equal(status, 0, stderr);
    assert.ok(readJson(cwd, "out/campaign-summary.json").judged.browser > 0);
    await until(() => census.survivors().length === 0);
    assert.deepEqual(fs.readdirSync(TMPDIR), []);
  });

  test("a private run outlives the process that encrypts", async () => {
    const { generateIdentity, identityToRecipient } = await import("age-encryption");
    const recipient = await identityToRecipient(await generateIdentity());
    const cwd = folder();
    const { child, done } = launch(
      [
        ...native,
        "hunt",
        ...quick,
        "--no-browser",
        "--out=out",
        "--private",
        "--recipient",
        recipient,
      ],
      { cwd, env: { CSS_FUZZER_SECRET: "correct-horse-battery-staple" } },
    );
    await until(() => exists(cwd, "out/causes.json"));
    const isSealer = (pid) => procFile(pid, "cmdline").includes("seal.cjs");
    signal(descendants(child.pid).find(isSealer), "SIGKILL");
    child.kill("SIGTERM");
    const { status, stderr } = await done;
    assert.equal(status, 143, stderr);
    assert.ok(exists(cwd, "out/campaign-summary.json"));
  });

  test("a promotion that was cut short is completed by the next", async () => {
    const cwd = folder();
    const [{ cssPath }] = parseLines((await run(cwd, promote)).stdout);
    const filed = snapshot(cwd);
    fs.rmSync(path.resolve(cwd, cssPath));
    assert.equal((await run(cwd, promote)).status, 0);
    assert.deepEqual(snapshot(cwd), filed);
  });
});

describe("a place that cannot be written", () => {
  const sanitizer = path.join(folder({ "s.mjs": "export const sanitize = (x) => x;" }), "s.mjs");
  const writers = async (t) => [
    [...hunt, "--time=20s", "--out=."],
    [...fuzz, "--iterations=500", "--out=."],
    ["fuzz-sanitizer", `--adapter=mine=${sanitizer}`, "--no-browser", "--jobs=1", "--out=."],
    ["verify-lightning-roundtrip", "--count=1", "--no-spec-corpus", "--jobs=1", "--out=."],
    ["merge", path.join(calm, "hunted"), "--out=."],
    ["report", copyOf("hunted"), "--junit=junit.xml"],
    ["reduce", `--file=${finding}`, tools, "--out=small.css"],
    promote,
    ["fetch-specs", `--index-url=${(await serve(t, completeSite)).url}`, "--out=."],
  ];

  const tinyFiles = ["prlimit", "--fsize=1"];
  test("with no room, no part of a file is left", needs(tinyFiles, "prlimit"), async (t) => {
    for (const args of await writers(t)) {
      const cwd = folder();
      assertFailed(await run(cwd, args, tinyFiles), /cannot write \S.*: File too large/);
      assertWhole(cwd);
    }
  });

  test("a read-only folder is named", needs(heedingModes, "setpriv"), async (t) => {
    for (const args of await writers(t)) {
      const cwd = folder();
      fs.chmodSync(cwd, 0o500);
      const ended = await run(cwd, args, heedingModes);
      assertFailed(ended, /cannot (write|create) .*: Permission denied/);
      if (args[0] === "reduce") assert.notEqual(ended.stdout, "", "the result is not lost");
    }
  });

  const ownMounts = ["unshare", "--map-root-user", "--mount"];
  const mounting = [...ownMounts, "sh", "-c", "mount -t tmpfs none /mnt"];
  test("a disk that fills up keeps what was announced", needs(mounting, "mounting"), async () => {
    const script = `mkdir disk; mount -t tmpfs -o size=64k none disk
      "$@" --out=disk/out; code=$?; cp -r disk/out .; exit $code`;
    for (const args of [hunt, [...fuzz, "--iterations=100000", "--json"]]) {
      const cwd = folder();
      const ended = await run(cwd, args, [...ownMounts, "sh", "-c", script, "sh"]);
      assertFailed(ended, /cannot write disk.*: No space left on device/);
      assertWhole(path.join(cwd, "out"));
      for (const { type, id } of parseLines(ended.stdout)) {
        if (type === "finding") assert.ok(exists(cwd, `out/${id}.json`), id);
        if (type === "cause") assert.ok(idsIn(readJson(cwd, "out/causes.json")).includes(id), id);
      }
    }
  });

  test("a folder has one writer at a time", async (t) => {
    const cwd = folder();
    const stuck = await serve(t, () => undefined);
    const fetch = ["fetch-specs", `--index-url=${stuck.url}`, "--out=."];
    const { child, done } = launch([...native, ...fetch], { cwd });
    await until(() => stuck.requests.length > 0);
    for (const args of [fetch, [...hunt, "--out=."], ["merge", `${calm}/hunted`, "--out=."]])
      assertFailed(await run(cwd, args), /another \w+ is writing to/);
    signal(descendants(child.pid)[0], "SIGKILL");
    assertFailed(await done, /killed by SIGKILL/);
    assert.deepEqual(snapshot(cwd), {});
  });

  test("a hunt keeps out of the findings of a killed campaign", async () => {
    const cwd = folder({ [path.basename(finding)]: "evidence" });
    assertFailed(await run(cwd, [...hunt, "--time=1s", "--out=."]), /already exists/);
  });
});

describe("the standard streams", () => {
  const endless = [...fuzz, "--iterations=1000000000", "--out=.", "--json"];

  for (const [redirection, status, message] of [
    ["| head -1", 141, /^$/],
    ["> /dev/full", 2, /cannot write to standard output: No space left on device/],
  ]) {
    test(`${redirection} stops a campaign, which writes its summary`, async () => {
      const cwd = folder();
      const shell = ["bash", "--norc", "-o", "pipefail", "-c", `"$@" ${redirection}`, "bash"];
      const ended = await launch([...shell, ...addon, ...endless], { cwd }).done;
      assert.match(ended.stderr, message);
      assert.equal(ended.status, status);
      assert.equal(readJson(cwd, "campaign-summary.json").interrupted, true);
      assertWhole(cwd);
    });
  }

  test("closed streams, and a parent that ignores its children, do no harm", async () => {
    const cwd = folder();
    const shell = ["bash", "--norc", "-c", 'trap "" CHLD; exec "$@" <&- >&- 2>&-', "bash"];
    const args = [...fuzz, "--iterations=3000", "--out=.", "--json"];
    assert.equal((await run(cwd, args, shell)).status, 0);
    assert.deepEqual(findingsIn(cwd), findingsIn(calm, "fuzzed"));
  });

  test("a reader that has stalled does not keep a command from stopping", async () => {
    const args = ["generate", "--no-spec-corpus", "--count=1000000000"];
    const child = spawn(native[0], args, { stdio: ["ignore", "pipe", "ignore"] });
    const isAsleep = () => procFile(child.pid, "stat").includes(") S ");
    await until(() => child.stdout.readableLength > 0 && isAsleep());
    child.kill("SIGTERM");
    await until(() => child.exitCode !== null);
    assert.equal(child.exitCode, 143);
  });
});

describe("limits", needs(["prlimit", "--nofile=64"], "prlimit"), () => {
  test("too few files or too little memory to start is said", async () => {
    const args = [...fuzz, "--no-files"];
    assertFailed(await run(calm, args, ["prlimit", "--nofile=8"]), /Too many open files/);
    assertFailed(await run(calm, args, ["prlimit", "--as=800000000"]), /Cannot allocate memory/);
  });

  test("a tool that is refused a file has not crashed", async () => {
    const cwd = toolThat("for (let n = 0; n < 100; n++) fs.openSync('a.css');");
    const ended = await run(cwd, [...replay, ...mine], ["prlimit", "--nofile=64"]);
    assertFailed(ended, /mine failed for want of resources.*Too many open files/);
  });

  test("nor has one that is refused a fair amount of memory", async () => {
    const limited = ["prlimit", `--data=${2 ** 31}`];
    const cwd = toolThat("new ArrayBuffer(2 ** 31);");
    assert.equal(statusOf(await run(cwd, [...replay, ...mine], limited)), "crashed");
    // As it loads, it takes all but about 100 MiB, and touches none of it.
    fs.appendFileSync(
      path.join(cwd, "mine.mjs"),
      `const room = () => 2 ** 31 - /VmData:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status"))[1] * 1024;
      export const ballast = new ArrayBuffer(room() - 100 * 2 ** 20);`,
    );
    const ended = await run(cwd, [...replay, ...mine], limited);
    assertFailed(ended, /mine failed for want of resources.*limit on memory/);
  });
});

describe("damaged files", () => {
  const damages = [
    () => "",
    (text) => text.slice(0, text.length / 2),
    () => Buffer.from([0x80, 0, 0xfe]),
    () => "[7]",
    (text) => text.replaceAll(/"(id|run|source)": ?/g, '"$1":7,"was":'),
  ];
  const resume = [...hunt, "--resume", "--time=1ms", "--out=."];
  const elsewhere = `--out=${folder()}/out`;

  for (const [file, args] of [
    ["hunt-state.json", resume],
    ["causes.json", resume],
    ["campaign-summary.json", resume],
    ["causes.json", [...hunt, "--known=causes.json", elsewhere]],
    ["causes.json", ["merge", ".", elsewhere]],
    ["campaign-summary.json", ["merge", ".", elsewhere]],
    ["causes.json", ["report", "."]],
  ]) {
    test(`${file} is named and kept by ${args === resume ? "--resume" : args[0]}`, async () => {
      const cwd = copyOf("hunted");
      const sound = read(cwd, file);
      for (const damage of damages) {
        fs.writeFileSync(path.join(cwd, file), damage(sound));
        const before = snapshot(cwd);
        assertFailed(await run(cwd, args), new RegExp(file));
        assert.deepEqual(snapshot(cwd), before);
      }
    });
  }

  test("a summary that is no object, and a finding that is cut short, are named", async () => {
    const cwd = folder({ "a.css": "a{}", "a.json": '{\n  "finding": {\n    "testCase": {}' });
    assertFailed(await run(cwd, ["replay", "--file=a.css"]), /a\.json is not valid JSON/);
    fs.writeFileSync(path.join(cwd, "campaign-summary.json"), "null");
    assertFailed(await run(cwd, ["report", "."]), /campaign-summary\.json is not a JSON object/);
  });

  test("a stored cause with a member of the wrong type is named", async () => {
    for (const member of [{ atoms: 7 }, { check: "none" }]) {
      const cwd = copyOf("hunted");
      const causes = JSON.parse(read(cwd, "causes.json")).map((cause) => ({ ...cause, ...member }));
      fs.writeFileSync(path.join(cwd, "causes.json"), JSON.stringify(causes));
      assertFailed(await run(cwd, ["merge", ".", elsewhere]), /causes\.json/);
    }
  });

  test("a resumed hunt writes what is missing, keeps what is damaged, and drops drafts", async () => {
    const cwd = copyOf("hunted");
    const causes = readJson(cwd, "causes.json");
    for (const { findings } of causes) fs.writeFileSync(`${cwd}/${findings[0]}.json`, "{");
    fs.renameSync(`${cwd}/causes.json`, `${cwd}/.css-fuzzer-draft-1`);
    const { status, stderr } = await run(cwd, resume);
    assert.equal(status, 1, stderr);
    assert.match(stderr, /is damaged, and stays as it is/);
    for (const { id, findings } of causes) {
      assert.ok(idsIn(readJson(cwd, "causes.json")).includes(id), id);
      assert.equal(read(cwd, `${findings[0]}.json`), "{");
    }
    assert.ok(!exists(cwd, ".css-fuzzer-draft-1"));
  });
});
