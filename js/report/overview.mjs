// The top of the report: what ran, causes over time, and counts by tool and kind.
import { counted, duration, figure, html, kindLabel, kindsIn, svg } from "./dom.mjs";

/** @import { Campaign, Cause } from "./data.js" */

/** @type {(campaign: Campaign, live: Cause[]) => HTMLElement} */
export function masthead(campaign, live) {
  const bugs = live.filter(({ kind }) => kind !== "leniency");
  const tools = new Set(bugs.map(({ tool }) => tool));
  const noun = campaign.noun === "cause" ? "bug" : campaign.noun;
  const where = tools.size === 1 ? [...tools][0] : counted(tools.size, "tool");
  const lenient = live.length - bugs.length;
  const confirmed = bugs.filter(({ confirmedBy }) => confirmedBy === "browser").length;
  const facts = [
    campaign.cases > 0 && counted(campaign.cases, "case"),
    campaign.elapsedMs > 0 && duration(campaign.elapsedMs),
    confirmed > 0 && `${figure(confirmed)} confirmed in Chromium`,
    lenient > 0 && `plus ${figure(lenient)} ${lenient === 1 ? "leniency" : "leniencies"}`,
    campaign.seed && `seed ${campaign.seed}`,
    campaign.completedAt && `${campaign.completedAt.slice(0, 16).replace("T", " ")} UTC`,
  ];
  const failing = live.filter(({ failsJob }) => failsJob).length;
  const fixed = campaign.causes.length - live.length;
  const isJob = campaign.failOn || campaign.causes.some(({ status }) => status && status !== "new");
  const watched = campaign.failOn && ` in ${campaign.failOn.replaceAll(",", ", ")}`;
  /** @type {(tone: string, text: string) => HTMLElement} */
  const notice = (tone, text) => html("span", { class: `notice ${tone}` }, text);
  return html(
    "header",
    {},
    html("p", { class: "brand" }, html("b", {}, "css-fuzzer"), ` ${campaign.command}`),
    html(
      "h1",
      {},
      bugs.length ? counted(bugs.length, noun) : `No ${noun}s found`,
      bugs.length > 0 && html("span", {}, ` in ${where}`),
    ),
    html("ul", { class: "facts" }, ...facts.map((fact) => fact && html("li", {}, fact))),
    html(
      "p",
      { class: "notices" },
      isJob && notice(failing ? "bad" : "good", `${failing || "Nothing"} new${watched}`),
      fixed > 0 && notice("good", `${figure(fixed)} fixed`),
      campaign.isInterrupted && notice("warn", "The run did not finish"),
    ),
  );
}

/**
 * The smallest of `steps`, or else of 1, 2, 5, 10…, that cuts `extent` into at most `parts`.
 * @type {(extent: number, parts: number, steps?: number[]) => number}
 */
function tickStep(extent, parts, steps = []) {
  const least = Math.max(extent / parts, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  return [...steps, power, 2 * power, 5 * power].find((step) => step >= least) ?? 10 * power;
}

const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200]
  .concat(14_400, 28_800, 86_400)
  .map((seconds) => seconds * 1000);

/**
 * How many causes had been found at each moment, stacked by kind.
 * @type {(causes: Cause[], elapsedMs: number, width: number) => SVGElement}
 */
export function plot(causes, elapsedMs, width) {
  const [height, left, right, top, bottom] = [210, 38, width - 14, 10, 186];
  const timed = causes
    .flatMap(({ kind, foundAtMs }) => (foundAtMs === undefined ? [] : { kind, ms: foundAtMs }))
    .toSorted((a, b) => a.ms - b.ms);
  const end = Math.max(elapsedMs, timed.at(-1)?.ms ?? 0, 100);
  const countStep = tickStep(timed.length, 6);
  const ceiling = Math.max(timed.length, 4);
  const x = (/** @type {number} */ ms) => (left + ((right - left) * ms) / end).toFixed(1);
  const y = (/** @type {number} */ count) => bottom - ((bottom - top) * count) / ceiling;
  const label = `${counted(timed.length, "cause")} found in ${duration(end)}`;
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  for (let count = 0; count <= ceiling; count += countStep) {
    chart.append(
      svg("line", { x1: left, x2: right, y1: y(count), y2: y(count) }),
      svg("text", { x: left - 8, y: y(count) + 4, "text-anchor": "end" }, figure(count)),
    );
  }
  const timeStep = tickStep(end, Math.max(width / 90, 2), TIME_STEPS);
  for (let ms = 0; ms <= end; ms += timeStep) {
    const anchor = ms > end * 0.96 ? "end" : "middle";
    chart.append(svg("text", { x: x(ms), y: height - 5, "text-anchor": anchor }, duration(ms)));
  }
  // Each band is drawn from the axis, over the taller ones.
  for (const kinds = kindsIn(causes); kinds.length > 0; kinds.pop()) {
    const steps = timed
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ ms }, index) => `H${x(ms)}V${y(index + 1).toFixed(1)}`);
    const d = `M${left} ${bottom}${steps.join("")}H${right}V${bottom}Z`;
    chart.append(svg("path", { d, "data-kind": kinds[kinds.length - 1] }));
  }
  return chart;
}

/** @type {(campaign: Campaign, live: Cause[]) => HTMLElement} */
export function tally(campaign, live) {
  const versions = new Map(campaign.tools.map(({ name, version }) => [name, version]));
  const tools = [...new Set([...versions.keys(), ...live.map(({ tool }) => tool)])];
  const head = tools.map((tool) =>
    html("th", { scope: "col" }, tool, html("small", {}, versions.get(tool))),
  );
  const rows = kindsIn(live).map((kind) => {
    const cells = tools.map((tool) => {
      const { length } = live.filter((cause) => cause.kind === kind && cause.tool === tool);
      return length ? html("td", {}, figure(length)) : html("td", { class: "none" }, "–");
    });
    return html("tr", {}, html("th", { scope: "row" }, kindLabel(kind)), ...cells);
  });
  return html(
    "table",
    { class: "tally" },
    html("thead", {}, html("tr", {}, html("td"), ...head)),
    html("tbody", {}, ...rows),
  );
}
