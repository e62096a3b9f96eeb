import { folder } from "./cli.js";

export const environment = {
  node: "v24.0.0",
  parsers: [
    { parser: "postcss", packageName: "postcss", version: "8.5.35" },
    { parser: "prettier-css", packageName: "prettier", version: "3.10.3" },
  ],
};

/** A cause with no more keys than every release has written. */
export const cause = (id, members = {}) => ({
  id,
  kind: "rejects-valid",
  tool: "postcss",
  title: `postcss rejects ${id}`,
  source: `.${id} { color: red }`,
  hits: 1,
  confirmedBy: "spec",
  pattern: id,
  message: "Unknown word",
  spec: { verdict: "valid", reason: "", url: "https://drafts.csswg.org/css-syntax-3/" },
  findings: [],
  aliases: [],
  ...members,
});

export const campaignOf = (causes, summary = {}) =>
  folder({
    "causes.json": JSON.stringify(causes),
    "campaign-summary.json": JSON.stringify({
      completedAt: "2027-01-02T03:04:05.000Z",
      environment,
      run: { command: "fuzz", seed: "1" },
      ...summary,
    }),
  });

export const HOSTILE =
  '</script><!--<script>window.hacked=1</script><img src=x onerror="window.hacked=1">' +
  "\n````\n# @octocat | [a](javascript:1) ]]>&amp;'${1}$(echo)\\\u2028\0\x1b[2J\uffff😀";

/** Every text in it tries to get out of its place. */
export const hostileCause = cause(`../../${HOSTILE}`, {
  kind: "wrong-output",
  title: HOSTILE,
  source: HOSTILE,
  message: HOSTILE,
  check: "browser",
  operation: "format",
  options: { [HOSTILE]: HOSTILE },
  output: HOSTILE + HOSTILE,
  evidence: Object.fromEntries(
    "reason element property before after condition document"
      .split(" ")
      .map((key) => [key, HOSTILE]),
  ),
  spec: { verdict: "invalid", reason: HOSTILE, url: "javascript:window.hacked=1" },
  results: [{ parser: HOSTILE, status: HOSTILE, message: HOSTILE }],
});

/** A hunt with one cause of each standing. */
export const huntFolder = () =>
  campaignOf(
    [
      cause("fresh", { status: "new", kind: "crash", foundAtMs: 100 }),
      cause("theirs", { status: "new", tool: "prettier-css", foundAtMs: 900 }),
      cause("old", { status: "known", foundAtMs: 200 }),
      cause("waived", { status: "ignored", ignoredBecause: "Not shipped", foundAtMs: 300 }),
      cause("lax", { status: "new", kind: "leniency", foundAtMs: 400 }),
    ],
    { run: { command: "hunt", failOn: "lightningcss,postcss" }, fixed: [cause("gone")] },
  );
