import type { CommandOptions } from "./options.cjs";

export type { AdapterList } from "./options.cjs";

export type Status =
  "accepted" | "accepted_with_errors" | "rejected" | "crashed" | "timed_out" | "unsupported";

export interface Progress {
  unit: string;
  done: number;
  total: number;
  findings?: number;
  elapsedMs: number;
  /** In a hunt, whose `findings` are causes. */
  cases?: number;
  causesByTool?: Record<string, number>;
}

/** What every function takes beside its command's options. */
export interface Control {
  /** Stops the work, which then rejects with the signal's reason. A campaign still writes its summary. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** What the command line would print on standard error. */
  onNote?: (note: string) => void;
}

export type Options<Command extends keyof CommandOptions> = CommandOptions[Command] & Control;

export interface TestCase {
  id: string;
  seed: string;
  syntax: "css";
  source: string;
  tags: string[];
  specRefs: string[];
  /** Drawn for the oracles that judge output. */
  options?: { format?: object; transform?: object };
}

export interface Result {
  parser: string;
  status: Status;
  durationMs: number;
  message?: string;
  detail?: {
    transformedSource?: string;
    recoverableErrors?: number;
    parserStatus?: Status;
    /** These two repeat the result's own, beside `recoverableErrors`. */
    status?: Status;
    message?: string;
  };
}

export interface Replay {
  /** `<input>` for a string. */
  file: string;
  results: Result[];
  interesting: boolean;
  reason: string;
  fingerprint: string;
  family: string | null;
  /** For a stored finding about output. Empty if it no longer reproduces. */
  objections?: Objection[];
}

export type Reduction = { file: string; results: Result[] } & (
  | { interesting: true; source: string; attempts: number; out?: string; objections?: Objection[] }
  | { interesting: false; source?: undefined }
);

export interface Verdict {
  verdict: "valid" | "invalid" | "unknown";
  reason: string;
  url: string;
}

export type Kind =
  | "crash"
  | "hang"
  | "mutation"
  | "policy"
  | "url"
  | "wrong-output"
  | "rejects-valid"
  | "not-idempotent"
  | "leniency";

export interface Evidence {
  reason: string;
  element?: string;
  property?: string;
  before?: string;
  after?: string;
  condition?: string;
  /** HTML on which it shows. */
  document?: string;
}

export interface Comparison {
  file: string;
  verdict: "same" | "different" | "unknown";
  evidence: Evidence;
}

/** How a tool was run, and what it wrote. */
interface Exam {
  check:
    | "status"
    | "outline"
    | "tree"
    | "valid-output"
    | "reparse"
    | "stability"
    | "browser"
    | "mutation"
    | "policy"
    | "url";
  operation: "parse" | "format" | "transform" | "outline" | "sanitize";
  options: object;
  output?: string;
  secondOutput?: string;
  evidence?: Evidence;
}

export interface Objection extends Exam, Omit<Problem, "cause"> {}

export interface Problem {
  kind: Kind;
  tool: string;
  message: string;
  /** The id of its cause. */
  cause: string;
}

/** A leniency has no exam. */
interface Example extends Partial<Exam> {
  /** A reduced case, on which `spec` is the verdict. */
  source: string;
  pattern: string;
  spec: Verdict;
  confirmedBy: "browser" | "spec" | null;
}

export interface Cause extends Example, Omit<Problem, "cause"> {
  /** On a run's items. */
  type?: "cause";
  id: string;
  title: string;
  hits: number;
  results: Omit<Result, "durationMs">[];
  foundAtMs?: number;
  foundAtCase?: number;
  atoms: string[];
  /** In a hunt. */
  status?: "new" | "known" | "ignored";
  ignoredBecause?: string;
  findings: string[];
  aliases: string[];
}

export interface ReadyIssue {
  id: string;
  kind: Kind | "disagreement";
  tool: string;
  title: string;
  failsJob: boolean;
  /** Markdown. */
  issue: string;
  /** Empty, like the snippet, if the campaign does not say what the tool is. */
  language: "js" | "rust" | "sh" | "";
  snippet: string;
}

export interface ReportFiles {
  type: "report-files";
  reportPath: string;
  junitPath?: string;
  jobSummaryPath?: string;
  fixturesPath?: string;
}

export type SanitizerCause = Pick<
  Cause,
  "id" | "kind" | "tool" | "title" | "hits" | "confirmedBy"
> &
  Partial<Cause>;

export interface Check {
  file: string;
  spec: Verdict & { line?: number; column?: number };
  results: Result[];
  problems: (Problem & Example & { line: number; column: number })[];
  /** Problems that Chromium contradicts. */
  doubts?: Check["problems"];
}

export interface Finding {
  testCase: TestCase;
  results: Result[];
  interesting: true;
  reason: string;
  family?: string;
  /** These two are absent in round trips. */
  spec?: Verdict;
  problems?: Problem[];
  objections?: Objection[];
}

export interface MinimizedFinding {
  original: Finding;
  minimizedSource: string;
  minimizedResults: Result[];
  minimizedObjections?: Objection[];
  attempts: number;
  durationMs: number;
}

export interface FindingRow {
  type: "finding" | "mismatch";
  id: string;
  /** The minimized source, if there is one; `results` and `reason` are of this text. */
  source: string;
  results: Result[];
  reason: string;
  finding: Finding | MinimizedFinding;
  roundTrip?: { oracle: string; originalCase: TestCase; originalResults: Result[] };
  jsonPath?: string;
  cssPath?: string;
}

export interface Summary<Counts> {
  /** The kind of its row. */
  type?: string;
  completedAt: string;
  environment: {
    node: string;
    chromium?: string;
    packageManager?: string;
    cssFuzzerGitHead?: string;
    specCorpus?: Record<string, unknown>;
    parsers: {
      parser: string;
      packageName: string;
      version?: string;
      gitHead?: string;
      location?: string;
    }[];
  };
  run: Record<string, string | number | boolean | null>;
  counts: Counts;
  interrupted: boolean;
  performance: Record<string, number>;
  summaryPath?: string;
}

export interface FuzzSummary extends Summary<
  Record<
    | "iterations"
    | "newFindings"
    | "knownSkipped"
    | "duplicateSkipped"
    | "knownSourceFingerprints"
    | "knownIssueFamilies"
    | "unconfirmedSuspects"
    | "perCauseSkipped"
    | "doubtsSetAside"
    | "causes",
    number
  >
> {
  /** The most serious first. */
  causes: Cause[];
  causesPath?: string;
  doubtsPath?: string;
  judged: Partial<Record<Exam["check"], number>>;
  coverage: Record<"generatedTags" | "generatedSpecRefs", { name: string; count: number }[]>;
}

export interface HuntSummary
  extends
    Summary<
      Record<
        | "iterations"
        | "causes"
        | "newCauses"
        | "knownCauses"
        | "ignoredCauses"
        | "fixedCauses"
        | "doubts",
        number
      >
    >,
    Pick<FuzzSummary, "causes" | "doubtsPath" | "judged"> {
  /** How many causes are new, and of a tool that `failOn` names. */
  failing: number;
  /** Causes from `known` that no longer reproduce. */
  fixed: Cause[];
  causesPath: string;
  reportPath: string;
  /** Of a private run, whose causes have only `id`, `kind`, `tool`, `hits`, `confirmedBy` and `status`. */
  sealedPath?: string;
  /** Figures on how the search went. */
  search?: Record<string, unknown>;
  /** What the oracles saw and did not object to, or had to skip. */
  notes: Record<string, number>;
}

export interface MergeSummary extends Omit<FuzzSummary, "counts"> {
  /** The sums of what the sources count. */
  counts: Record<string, number>;
  sources: ({ path: string; digest: string; interrupted: boolean } & Partial<
    Pick<Summary<Record<string, number>>, "completedAt" | "environment" | "run" | "counts">
  >)[];
  merge: { refiledShards: number; missingShards: string[]; warnings: string[] };
}

/** A gate that fails resolves too, with `passed` false. */
export interface Gate {
  type: "gate";
  subject: string;
  passed: boolean;
  counts: Record<string, number>;
  problems: { rule: string; file: string; message: string }[];
  remarks: { rule: string; file: string; message: string }[];
}

export interface Timing {
  parser: string;
  iterations: number;
  totalMs: number;
  avgMs: number;
  parsesPerSecond: number;
  statusCounts: Partial<Record<Status, number>>;
}

export interface Fetched {
  indexedSpecs: number;
  indexPath: string;
  corpusPath?: string;
  downloadedSpecs?: number;
  failedSpecs?: number;
  examples?: number;
}

export interface Promotion {
  finding: string;
  outcome: "filed" | "already-filed" | "stale" | "about-output";
  id?: string;
  cssPath?: string;
  notePath?: string;
  inReadme?: boolean;
}

/** Iterate it for the findings as they come; await it for the result. Leaving the loop stops it. */
export interface Run<Outcome, Item = FindingRow>
  extends AsyncIterable<Item>, Pick<Promise<Outcome>, "then" | "catch" | "finally"> {}

export type Predicate = (css: string) => boolean | PromiseLike<boolean>;
type ReplayOptions = Omit<Options<"replay">, "file" | "dir">;

export function generate(options?: Options<"generate">): Promise<TestCase[]>;
export function replay(css: string, options?: ReplayOptions): Promise<Replay>;
export function replay(css: readonly string[], options?: ReplayOptions): Promise<Replay[]>;
export function replay(options: Options<"replay">): Promise<Replay[]>;
export function check(css: string, options?: Omit<Options<"check">, "paths">): Promise<Check>;
export function check(
  css: readonly string[],
  options?: Omit<Options<"check">, "paths">,
): Promise<Check[]>;
export function check(options: Options<"check">): Promise<Check[]>;
export function compare(
  before: string,
  after: string,
  options?: Omit<Options<"compare">, "before" | "after">,
): Promise<Comparison>;
export function compare(options: Options<"compare">): Promise<Comparison[]>;
export function report(options: Options<"report">): Promise<[...ReadyIssue[], ReportFiles]>;
/** Shrinks the text for as long as the predicate holds. No tool is run. */
export function reduce(
  css: string,
  how:
    | Predicate
    | ({ predicate: Predicate } & Pick<
        Options<"reduce">,
        "minimizeAttempts" | "byteMinimize" | "signal"
      >),
): Promise<{ source: string; attempts: number }>;
/** Shrinks the text for as long as the tools answer the same. */
export function reduce(css: string, options?: Omit<Options<"reduce">, "file">): Promise<Reduction>;
export function reduce(options: Options<"reduce">): Promise<Reduction>;
export function hunt(options?: Options<"hunt">): Run<HuntSummary, Cause>;
/** Without `showMarkup`, the markup is only in the files. */
export function fuzzSanitizer(
  options?: Options<"fuzz-sanitizer">,
): Run<
  Omit<HuntSummary, "causes" | "fixed"> & Record<"causes" | "fixed", SanitizerCause[]>,
  SanitizerCause
>;
export function fuzz(options?: Options<"fuzz">): Run<FuzzSummary>;
export function merge(options: Options<"merge">): Promise<MergeSummary>;
export function benchAdapters(options?: Options<"bench-adapters">): Promise<Timing[]>;
export function fetchSpecs(options?: Options<"fetch-specs">): Promise<Fetched>;
export function promote(options: Options<"promote">): Promise<Promotion[]>;
export function verifySpecCorpus(options?: Options<"verify-spec-corpus">): Promise<Gate>;
export function verifyGeneratorCoverage(
  options?: Options<"verify-generator-coverage">,
): Promise<Gate>;
export function verifyLightningRoundtrip(
  options?: Options<"verify-lightning-roundtrip">,
): Run<Gate & Summary<Gate["counts"]>>;
export function verifyPrettierRoundtrip(
  options?: Options<"verify-prettier-roundtrip">,
): Run<Gate & Summary<Gate["counts"]>>;
export function verifyFindingsKnown(options: Options<"verify-findings-known">): Promise<Gate>;
export function verifyCases(options: Options<"verify-cases">): Promise<Gate>;
export function verifyReportReady(options?: Options<"verify-report-ready">): Promise<Gate>;
/** Ends the warm lanes, so that the next call loads the tools anew. The process can exit without it. */
export function close(): void;

/** What a module for the `adapter` option exports. Each function may be async. */
export interface AdapterModule {
  /** Throws a SyntaxError to reject. May return `{ status, message }`; any other tree is ignored. */
  parse(css: string): unknown;
  format?(css: string, options: object): string | PromiseLike<string>;
  transform?(css: string, options: object): string | PromiseLike<string>;
  version?: string;
}

/** What a sanitizer is told to allow. */
export interface Policy {
  tags: string[];
  /** By tag, or "*" for all. */
  attributes: Record<string, string[]>;
  attributePrefixes: string[];
  schemes: string[];
  removeWithContent: string[];
  disallowed: "escape" | "unwrap" | "remove";
  relativeUrls: boolean;
  comments: boolean;
  svg: boolean;
  mathml: boolean;
}

/** What a module for the `adapter` option of `fuzzSanitizer` exports. */
export interface SanitizerModule {
  sanitize(html: string, policy: Policy): string | PromiseLike<string>;
  version?: string;
}
