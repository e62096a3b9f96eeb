// The commands that generate cases. Each but `hunt` runs on one lane, unless it says otherwise.
import prettier from "prettier";
import { floor, forParsers, ours, parsers, plainNode } from "./baselines.js";
import { count, generated, GENERATED, harmless, judgedCases } from "./inputs.js";
import { median } from "./measure.js";

const SAMPLE = 20_000;
let sample;
const sampleCases = async () => (sample ??= await harmless(await generated(SAMPLE)));
const textsOf = (cases) => cases.map(({ source }) => source);

/**
 * The floor of so many cases: each parser on `parsed`, and further calls by tool, for each sample.
 * OXC cannot be called from plain Node, so its share is the median of its own call times.
 */
async function floorOf(cases, { parsed, more = {}, lanes } = {}) {
  const all = await sampleCases();
  parsed ??= all;
  const inputs = forParsers(textsOf(parsed));
  for (const [tool, texts] of Object.entries(more))
    inputs[tool] = [...(inputs[tool] ?? []), ...texts];
  const otherMs = median(parsed.map(({ results }) => results[3].durationMs)) * parsed.length;
  return floor(inputs, { scale: cases / all.length, otherMs, lanes });
}

/** A tenth of `cases`, and then all: `workload(n)` gives the rest of each. */
export async function* atTwoSizes(cases, workload, noun = "cases") {
  const tenth = Math.ceil(cases / 10);
  for (const size of [tenth, tenth * 10])
    yield { input: count(size, noun), isTenfold: size > tenth, ...(await workload(size)) };
}

const fuzzing = (iterations, options) => ({
  command: "fuzz",
  options: { ...GENERATED, iterations, jobs: 1, out: "out", ...options },
});

async function* generate({ cases }) {
  const texts = textsOf(await sampleCases());
  const workload = (size) => ({ command: "generate", options: { ...GENERATED, count: size } });
  const baseline = plainNode("postcss parses it", { postcss: texts.slice(0, 1) });
  yield { ...workload(1), input: "1 case", baseline };
  yield* atTwoSizes(cases, (size) => ({
    ...workload(size),
    baseline: {
      ...floor({ postcss: texts }, { scale: size / texts.length }),
      name: "postcss parses them",
    },
  }));
}

async function* fuzz({ cases }) {
  const first = textsOf(await sampleCases()).slice(0, 100);
  yield { ...fuzzing(100), input: "100 cases", baseline: parsers(first) };
  yield* atTwoSizes(cases, async (size) => ({ ...fuzzing(size), baseline: await floorOf(size) }));
}

async function* long({ cases }) {
  const size = 10 * cases;
  yield {
    ...fuzzing(size),
    input: count(size, "cases"),
    isLong: true,
    baseline: await floorOf(size),
  };
}

async function* lanes({ cases }) {
  yield {
    ...fuzzing(cases, { jobs: 2 }),
    flags: "--jobs 2",
    input: count(cases, "cases"),
    baseline: await floorOf(cases, { lanes: 2 }),
  };
}

const minimize = ({ cases }) =>
  atTwoSizes(cases / 2, async (size) => ({
    ...fuzzing(size, { minimize: true, perCause: 1 }),
    flags: "--minimize --per-cause 1",
    baseline: await floorOf(size),
  }));

async function* formatters({ cases }) {
  const sampled = 4000;
  const format = [];
  for (const { source } of await judgedCases(sampled)) {
    const output = await prettier.format(source, { parser: "css" }).catch(() => source);
    format.push(source, ...(output === source ? [] : [output]));
  }
  const options = { oracles: "roundtrip,meaning", adapters: "prettier-css", noBrowser: true };
  yield* atTwoSizes(cases / 10, (size) => ({
    ...fuzzing(size, options),
    flags: "--oracles roundtrip,meaning",
    input: count(size, "cases, Prettier"),
    baseline: floor({ format }, { scale: size / sampled }),
  }));
}

async function* roundTrips({ cases }) {
  const all = await sampleCases();
  const changed = (pairs) =>
    harmless(pairs.filter(([from, to]) => to && to.trim() !== from.trim()).map(([, to]) => to));
  const roundTrip = (command, most, work) =>
    atTwoSizes(most, async (size) => ({
      command,
      options: { ...GENERATED, count: size, jobs: 1, out: "out" },
      baseline: await floorOf(size, work),
    }));

  const outputs = all.map(({ source, results }) => [source, results[2].detail?.transformedSource]);
  yield* roundTrip("verify-lightning-roundtrip", cases / 2, {
    parsed: await changed(outputs),
    more: { lightningcss: textsOf(all) },
  });

  const format = textsOf(
    all.filter(({ results }) => results.every((r) => r.status === "accepted")),
  );
  const pairs = [];
  for (const css of format)
    pairs.push([css, await prettier.format(css, { parser: "css" }).catch(() => "")]);
  yield* roundTrip("verify-prettier-roundtrip", cases / 5, {
    parsed: [...all, ...(await changed(pairs))],
    more: { format },
  });
}

// A search takes the time that it is given, so this times the pass that does a fixed amount of work.
const hunt = ({ cases }) =>
  atTwoSizes(cases / 50, (iterations) => ({
    command: "hunt",
    flags: "--seed-pass",
    options: { seedPass: true, iterations, out: "out" },
    baseline: ours("`fuzz`, all oracles", "fuzz", {
      noSpecCorpus: true,
      oracles: "status,roundtrip,meaning",
      iterations,
      noFiles: true,
    }),
  }));

async function* benchAdapters() {
  const texts = textsOf(await sampleCases()).slice(0, 100);
  yield* atTwoSizes(
    100,
    (iterations) => ({
      command: "bench-adapters",
      options: { generated: 100, seed: GENERATED.seed, iterations },
      baseline: parsers(Array.from({ length: iterations }, () => texts).flat()),
    }),
    "rounds of 100 cases",
  );
}

export const benchmarks = {
  generate,
  fuzz,
  long,
  lanes,
  minimize,
  formatters,
  roundTrips,
  hunt,
  benchAdapters,
};
