import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import prettier from "prettier";
import { assertRefused, cli, folder, installedCopy, readJson, rows } from "./support/cli.js";
import { completeSite, serve } from "./support/mirror.js";

const status = async (args, cwd) => (await cli(args, { cwd })).status;
const promoteAll = (from, cwd) =>
  rows(["promote", from, "--cases-dir=repo/cases", "--priority=low", "--timeout-ms=300"], { cwd });

test("the whole loop, from fetching specs to skipping filed findings", async (t) => {
  const cwd = folder({ "repo/cases/.keep": "" });
  const { url } = await serve(t, completeSite);
  await rows(["fetch-specs", "--download", "--index-url", url], { cwd });
  await rows(["verify-spec-corpus"], { cwd });
  const known = ["--known-dir=repo/cases", "--timeout-ms=300"];
  const fuzz = async (out) =>
    (await rows(["fuzz", "--iterations=700", "--minimize", "--out", out, ...known], { cwd })).at(
      -1,
    );
  const first = await fuzz("first");
  assert.ok(first.counts.newFindings > 10);
  assert.equal(first.environment.specCorpus.normalizedExamples, 26);

  assert.equal(await status(["verify-findings-known", "--findings-dir=first", ...known], cwd), 1);
  await promoteAll("first", cwd);
  await rows(["verify-findings-known", "--findings-dir=first", ...known], { cwd });
  await rows(["verify-cases", "--dir=repo/cases", "--check-minimized", "--timeout-ms=300"], {
    cwd,
  });

  const second = await fuzz("second");
  assert.equal(second.counts.newFindings, 0);
  assert.ok(second.counts.knownSkipped >= first.counts.newFindings);
});

test("a formatter's crash is reduced, fails the round trip, and can be filed", async () => {
  const examples = [{ slug: "x", source: "@keyframes a { to { top: 0 } }" }];
  const cwd = folder({
    "corpus.json": JSON.stringify({
      fetchedAt: new Date(),
      selectedSlugs: [],
      downloadedSlugs: [],
      examples,
    }),
  });
  const args = [
    "verify-prettier-roundtrip",
    "--spec-corpus=corpus.json",
    "--count=3000",
    "--minimize",
    "--timeout-ms=300",
  ];
  const failed = await cli([...args, "--out=out"], { cwd });
  assert.match(
    failed.stdout,
    /Mismatches.*:\n- css-.*\n {2}input: postcss=[^]*verification failed\.\n$/,
  );
  assert.equal(failed.status, 1);

  const { counts, findings } = readJson(cwd, "out/roundtrip-summary.json");
  assert.equal(counts.writtenFindings, findings.length);
  const reports = findings.map(({ jsonPath }) => readJson(cwd, jsonPath));
  assert.deepEqual(Object.keys(reports[0]), ["environment", "run", "roundTrip", "finding"]);
  for (const { roundTrip, finding } of reports) {
    assert.equal(finding.original.testCase.id, `${roundTrip.originalCase.id}-${roundTrip.oracle}`);
    const formatted = await prettier
      .format(roundTrip.originalCase.source, { parser: "css" })
      .catch((error) => error);
    if (roundTrip.oracle === "prettier-roundtrip")
      assert.equal(finding.original.testCase.source, formatted);
    else
      assert.equal(
        finding.minimizedResults[1].message,
        `formatter: ${formatted.message.split("\n")[0]}`,
      );
  }

  fs.writeFileSync(
    path.join(cwd, "out/planted.json"),
    JSON.stringify({
      testCase: { source: "@keyframes a{{}}\n", tags: ["prettier-format-crash"] },
      results: [],
    }),
  );
  await promoteAll("out", cwd);
  await rows([...args, "--known-dir=repo/cases"], { cwd });
  await rows(["verify-findings-known", "--dir=out", "--known-dir=repo/cases"], { cwd });
  await rows(["verify-cases", "--dir=repo/cases"], { cwd });
});

test("the lightningcss round trip accounts for every case", async () => {
  const cwd = folder();
  await cli(["verify-lightning-roundtrip", "--no-spec-corpus", "--count=500", "--out=out"], {
    cwd,
  });
  const { counts: c, run } = readJson(cwd, "out/roundtrip-summary.json");
  assert.equal(run.count, 500);
  assert.equal(
    c.checkedOutputs +
      c.skippedUnchangedOutputs +
      c.skippedRejectedInputs +
      c.skippedMissingOutputs,
    500,
  );
  assert.ok(c.checkedOutputs > 250 && c.skippedInheritedDisagreements > 0);
});

function installed(files) {
  const copy = installedCopy(files);
  return (args, options) =>
    new Promise((resolve) => {
      execFile(path.join(copy, "build/css-fuzzer"), args, options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, steps: stderr.match(/^\$ .*/gm) }),
      );
    });
}

test("verify-report-ready runs its steps in order, and stops at the first failure", async (t) => {
  const cwd = folder({ "repo/cases/.keep": "", "repo/README.md": "# Cases\n" });
  const { url } = await serve(t, completeSite);
  const args = ["verify-report-ready", "--cases-dir=repo/cases", "--index-url", url];
  const run = installed();
  const passed = await run([...args, "--iterations=1", "--roundtrip-count=1", "--seed=1"], { cwd });
  assert.deepEqual(
    passed.steps.map((step) => step.split(" ")[2]),
    [
      "fetch-specs",
      "verify-spec-corpus",
      "verify-generator-coverage",
      "verify-cases",
      "fuzz",
      "verify-findings-known",
      "verify-lightning-roundtrip",
      "verify-findings-known",
      "verify-prettier-roundtrip",
      "verify-findings-known",
    ],
  );
  assert.match(passed.stdout, /Report-ready verification passed\.\n$/);

  const failed = await run([...args, "--iterations=200", "--skip-fetch-specs"], { cwd });
  assert.equal(failed.status, 1);
  assert.equal(failed.steps.length, 5);
  assert.match(
    failed.stdout,
    /Unarchived findings[^]*must pass:\n- css-fuzzer verify-findings-known/,
  );

  const bin = folder({ npm: '#!/bin/sh\n[ "$4" != build ]\n' });
  fs.chmodSync(path.join(bin, "npm"), 0o755);
  const checkout = await installed({ "scripts/check.js": "", "tests/.keep": "" })(args, {
    cwd,
    env: { PATH: bin },
  });
  assert.deepEqual(
    checkout.steps.map((step) => step.split(" ").at(-1)),
    ["check", "test", "build"],
  );
  assert.equal(checkout.status, 1);
});

test("OXC_CSS_PARSER_BIN stands in for the linked parser", async () => {
  const cwd = folder({
    driver: `#!/bin/sh
[ "$*" = "--syntax css" ] || exit 3
case $(/bin/cat) in
  *soft*) echo '{"status":"accepted_with_errors","message":"hm","recoverableErrors":2}';;
  *dies*) echo boom >&2; exit 1;;
  *junk*) echo junk;;
  *slow*) /bin/sleep 60;;
  *) echo '{"status":"accepted","recoverableErrors":0}';;
esac`,
    ...Object.fromEntries(
      ["dies", "junk", "slow", "soft"].map((name) => [`css/${name}.css`, `${name}{}`]),
    ),
  });
  const options = { cwd, env: { OXC_CSS_PARSER_BIN: "driver" } };
  await assertRefused(
    ["replay", "--dir=css"],
    /oxc-css-parser: unsupported: OXC_CSS_PARSER_BIN names/,
    options,
  );
  fs.chmodSync(path.join(cwd, "driver"), 0o755);
  const replayed = await rows(["replay", "--dir=css", "--timeout-ms=1500"], options);
  assert.deepEqual(
    replayed.map(({ results: [, , , oxc] }) => `${oxc.status}: ${oxc.message}`),
    [
      "crashed: boom",
      "crashed: malformed reply: junk",
      "timed_out: Timed out after 1500ms",
      "accepted_with_errors: hm",
    ],
  );
});
