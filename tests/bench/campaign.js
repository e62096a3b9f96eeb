import fs from "node:fs";
import prettier from "prettier";
import { folder, program, read, readJson } from "../node/support/cli.js";
import { bareLoop, harmless, harmlessCases, median, report, time } from "./measure.js";

const percent = (share) => `${(share * 100).toFixed(0)}%`;
const micros = (value) => `${value.toFixed(0)} µs a case`;

function campaign(cases, ...args) {
  const out = folder();
  const ms = time(program, [
    "fuzz",
    "--no-spec-corpus",
    `--iterations=${cases}`,
    `--out=${out}`,
    ...args,
  ]);
  return { out, ms, perCase: (ms * 1000) / cases, ...readJson(out, "campaign-summary.json") };
}

export async function fuzz({ cases }) {
  const before = await bareLoop();
  const one = campaign(cases, "--jobs=1");
  const floor = (before + (await bareLoop())) / 2;
  report(
    `\`fuzz --jobs 1\`, ${cases} cases`,
    micros(one.perCase),
    `floor: ${micros(floor)}`,
    `${percent(floor / one.perCase)} of its speed`,
  );
  const { toolMs, recoveries, peakLaneBytes } = one.performance;
  report(
    "… inside the parsers' calls",
    percent(toolMs / one.ms),
    `${recoveries} recoveries, ${one.counts.newFindings} findings`,
  );
  report("… peak memory of the lane", `${(peakLaneBytes / 1e6).toFixed(0)} MB`);
  const publicLoop = await bareLoop({ mode: "public" });
  report(
    "… against the public APIs",
    micros(one.perCase),
    `plain Node loop: ${micros(publicLoop)}`,
    `${(publicLoop / one.perCase).toFixed(2)} times as fast`,
  );
  fs.rmSync(one.out, { recursive: true });

  const two = campaign(cases, "--jobs=2");
  report(
    "`fuzz --jobs 2`",
    micros(two.perCase),
    `\`--jobs 1\`: ${micros(one.perCase)}`,
    `${(one.ms / two.ms).toFixed(2)} times as fast`,
  );
  const [left, right] = await Promise.all([bareLoop(), bareLoop()]);
  report(
    "… two bare loops at once",
    micros(1 / (1 / left + 1 / right)),
    `one: ${micros(floor)}`,
    `${(floor / left + floor / right).toFixed(2)} times as fast`,
  );
  fs.rmSync(two.out, { recursive: true });
}

export function minimize() {
  const cases = 20000;
  const plain = campaign(cases, "--jobs=1");
  const minimized = campaign(cases, "--jobs=1", "--minimize");
  const findings = minimized.findings.map(({ jsonPath }) => readJson(jsonPath).finding);
  const each = median(findings.map((finding) => finding.durationMs ?? Infinity)) * 1000;
  const fullCase = (plain.performance.toolMs * 1000) / cases;
  report(
    "Reducing the median finding",
    `${each.toFixed(0)} µs`,
    `a full case: ${fullCase.toFixed(0)} µs`,
    `${(each / fullCase).toFixed(1)} cases`,
  );
  report(
    "… its size",
    `${median(minimized.findings.map(({ cssPath }) => Buffer.byteLength(read(cssPath))))} bytes`,
  );
}

async function roundTrip(command, cases, work) {
  const before = await bareLoop(work);
  const perCase =
    (time(program, [
      command,
      "--no-spec-corpus",
      `--count=${cases}`,
      "--jobs=1",
      `--out=${folder()}`,
    ]) *
      1000) /
    cases;
  const floor = (before + (await bareLoop(work))) / 2;
  report(
    `\`${command} --jobs 1\`, ${cases} cases`,
    micros(perCase),
    `floor: ${micros(floor)}`,
    `${percent(floor / perCase)} of its speed`,
  );
}

const changed = (pairs) =>
  harmless(
    pairs
      .filter(([input, output]) => output && output.trim() !== input.trim())
      .map(([, output]) => output),
  );

export async function roundTrips({ cases }) {
  const sample = await harmlessCases();
  const transformed = await changed(
    sample.map(({ source, results }) => [source, results[2].detail?.transformedSource]),
  );
  await roundTrip("verify-lightning-roundtrip", cases, {
    parsed: transformed,
    more: { lightningcss: sample.map(({ source }) => source) },
  });

  const accepted = sample
    .filter(({ results }) => results.every(({ status }) => status === "accepted"))
    .map(({ source }) => source);
  const pairs = [];
  for (const css of accepted)
    pairs.push([css, await prettier.format(css, { parser: "css" }).catch(() => "")]);
  await roundTrip("verify-prettier-roundtrip", Math.ceil(cases / 3), {
    parsed: [...sample, ...(await changed(pairs))],
    more: { format: accepted },
  });
}

export async function causes({ cases }) {
  const before = await bareLoop();
  const run = campaign(cases, "--jobs=1", "--minimize", "--per-cause=1");
  const floor = (before + (await bareLoop())) / 2;
  report(
    `\`fuzz --minimize --per-cause 1 --jobs 1\`, ${cases} cases`,
    micros(run.perCase),
    `floor: ${micros(floor)}`,
    `${percent(floor / run.perCase)} of its speed`,
  );
}
