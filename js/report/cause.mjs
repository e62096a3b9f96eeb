// One cause: a line in the list, which opens to its proof.
import { counted, duration, html, kindLabel } from "./dom.mjs";

/** @import { Cause, Run } from "./data.js" */
/** @import { Child } from "./dom.mjs" */

/** @param {Run[]} runs */
function painted(runs) {
  return runs.map(([text, role, change]) => {
    if (change) return html(change, { class: role }, text);
    return role ? html("span", { class: role }, text) : text;
  });
}

/**
 * The start of the input and of the output, on one line.
 * @param {Cause} cause
 */
const glimpse = ({ panes }) =>
  panes
    .filter(({ label }) => label === "Input" || label === "Output")
    .flatMap(({ runs }, index) => [
      index > 0 && html("span", { class: "arrow" }, "→"),
      ...painted(
        runs
          .slice(0, 60)
          .map(([text, role]) => [text.slice(0, 160).replace(/\n\s*/g, " "), role, ""]),
      ),
    ]);

/**
 * A sentence in which backticks mark code.
 * @param {string} text
 */
function sentence(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/** @param {Cause} cause */
function heading({ title: [before, code, after], tool }) {
  const name = before.startsWith(tool) ? tool : "";
  const words = sentence(before.slice(name.length));
  return [html("b", {}, name), ...words, code && html("code", {}, code), after];
}

/** @param {string} text */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages on plain http, as CI servers often are, have only the older way.
    const onCopy = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", onCopy);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", onCopy);
    return isCopied;
  }
}

/** @type {(label: string, text: string, look?: string) => HTMLElement} */
function copyButton(label, text, look = "") {
  const button = html("button", { class: `action ${look}`, "aria-live": "polite" }, label);
  button.addEventListener("click", async () => {
    button.textContent = (await copyText(text)) ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = label), 1600);
  });
  return button;
}

/** @type {(label: string, ...content: Child[]) => HTMLElement} */
const pane = (label, ...content) =>
  html("figure", { class: "pane" }, html("figcaption", {}, label), html("pre", {}, ...content));

/** @type {(label: string, ...content: Child[]) => HTMLElement} */
const entry = (label, ...content) =>
  html("div", {}, html("dt", {}, label), html("dd", {}, ...content));

/** @param {NonNullable<Cause["browser"]>} seen */
function browserEntry({ element, property, before, after, condition, document: markup }) {
  /** @type {(tag: "del" | "ins", value: string) => HTMLElement} */
  const shown = (tag, value) => html(tag, {}, value ? html("code", {}, value) : "nothing");
  return entry(
    "In Chromium",
    html("code", {}, property),
    element && " of ",
    element && html("code", {}, element),
    ": ",
    shown("del", before),
    " becomes ",
    shown("ins", after),
    condition && `, ${condition}`,
    markup && html("pre", {}, markup),
  );
}

/** @param {Cause} cause */
function resultsEntry({ results }) {
  const rows = results.map(([tool, status, message]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, tool),
      html("td", { "data-status": status }, status.replaceAll("_", " ")),
      html("td", {}, message),
    ),
  );
  return entry("Parsers", html("table", { class: "results" }, ...rows));
}

const CONFIRMERS = new Map([
  ["browser", "Chromium"],
  ["spec", "Our reading of the specs, not a browser"],
]);

/** @param {Cause} cause */
function proof(cause) {
  const { spec, message, options, foundAtMs } = cause;
  const link = { href: spec.url, rel: "noreferrer", target: "_blank" };
  const confirmer = CONFIRMERS.get(cause.confirmedBy);
  const found = foundAtMs === undefined ? "" : ` · found at ${duration(foundAtMs)}`;
  return html(
    "div",
    { class: "proof" },
    html(
      "div",
      { class: "panes" },
      ...cause.panes.map(({ label, runs }) => pane(label, ...painted(runs))),
      message && pane(cause.kind === "leniency" ? "The other tool's error" : "Error", message),
    ),
    html(
      "dl",
      {},
      cause.ignoredBecause && entry("Ignored", cause.ignoredBecause),
      !(cause.browser && cause.check === "browser") && entry("Actual", ...sentence(cause.actual)),
      cause.browser && browserEntry(cause.browser),
      entry("Expected", cause.expected),
      options && entry("Options", html("code", {}, `${cause.operation} ${options}`)),
      confirmer && entry("Confirmed by", confirmer),
      (spec.verdict || spec.url) &&
        entry(
          "Spec",
          spec.verdict === "unknown" ? "No verdict. " : `The input is ${spec.verdict}. `,
          ...(spec.verdict === "valid" ? [] : sentence(`${spec.reason} `)),
          spec.url && html("a", link, spec.url.replace(/^https:\/\//, "")),
        ),
      cause.results.length > 0 && resultsEntry(cause),
      cause.snippet && entry("Reproduce", html("pre", { class: "snippet" }, cause.snippet)),
    ),
    html(
      "div",
      { class: "actions" },
      copyButton("Copy issue", cause.issue, "primary"),
      cause.snippet && copyButton("Copy snippet", cause.snippet),
      html("small", {}, html("a", { href: `#${encodeURIComponent(cause.id)}` }, cause.id), found),
    ),
  );
}

/** @type {(cause: Cause, rank: number, showsStatus: boolean) => HTMLDetailsElement} */
export function causeRow(cause, rank, showsStatus) {
  const row = html(
    "details",
    { class: "cause" },
    html(
      "summary",
      {},
      html("span", { class: "rank" }, `${rank}`),
      kindLabel(cause.kind),
      html(
        "span",
        { class: "what" },
        html("span", { class: "title" }, ...heading(cause)),
        html("code", { class: "glimpse" }, ...glimpse(cause)),
      ),
      html(
        "span",
        { class: "marks" },
        showsStatus && html("span", { class: "tag", "data-status": cause.status }, cause.status),
        cause.confirmedBy === "browser" &&
          html("span", { class: "tag", title: "Confirmed in Chromium" }, "✓ Chromium"),
        html("span", { class: "hits" }, cause.hits > 0 && counted(cause.hits, "hit")),
      ),
    ),
  );
  const addProof = () => row.childElementCount === 1 && row.append(proof(cause));
  // A click comes before the row opens, so that it never shows empty.
  row.addEventListener("click", addProof);
  row.addEventListener("toggle", addProof);
  return row;
}
