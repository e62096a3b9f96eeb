// What engine/report/page.cc puts into the page. Any string may be hostile, and may be empty.

export type Run = [text: string, role: string, change: "" | "del" | "ins"];

export interface Cause {
  id: string;
  kind: string;
  tool: string;
  title: [before: string, code: string, after: string];
  check: string;
  status: string;
  ignoredBecause: string;
  failsJob: boolean;
  hits: number;
  foundAtMs?: number;
  operation: string;
  options: string;
  /** The input comes first. */
  panes: { label: string; runs: Run[] }[];
  actual: string;
  message: string;
  expected: string;
  confirmedBy: string;
  /** The url is an http(s) address, or empty. */
  spec: { verdict: string; reason: string; url: string };
  browser?: Record<"element" | "property" | "before" | "after" | "condition" | "document", string>;
  results: [tool: string, status: string, message: string][];
  snippet: string;
  issue: string;
}

export interface Campaign {
  noun: "cause" | "finding";
  command: string;
  seed: string;
  failOn: string;
  completedAt: string;
  cases: number;
  elapsedMs: number;
  isInterrupted: boolean;
  node: string;
  chromium: string;
  tools: { name: string; version: string }[];
  causes: Cause[];
}
