// Puts the report together, and filters its list.
import { causeRow } from "./cause.mjs";
import { counted, figure, html, kindLabel, kindsIn } from "./dom.mjs";
import { masthead, plot, tally } from "./overview.mjs";

/** @typedef {"tool" | "kind" | "status"} Facet */

const PAGE_ROWS = 200;

/** @type {import("./data.js").Campaign} */
const campaign = JSON.parse(document.getElementById("campaign")?.textContent ?? "");
const { causes } = campaign;
const live = causes.filter(({ status }) => status !== "fixed");
const showsStatus = causes.some(({ status }) => status && status !== "new");

const items = causes.map((cause, index) => {
  const texts = cause.panes.map(({ runs }) => runs.map(([text]) => text).join(""));
  const { id, title, message, actual, ignoredBecause } = cause;
  /** @type {HTMLDetailsElement | undefined} */
  let row;
  return {
    cause,
    text: [id, title.join(""), message, actual, ignoredBecause, ...texts].join("\n").toLowerCase(),
    row: () => (row ??= causeRow(cause, index + 1, showsStatus)),
  };
});

/** @type {Map<Facet, Set<string>>} */
const chosen = new Map();
/** @type {{ facet: Facet, value: string, button: HTMLElement, count: HTMLElement }[]} */
const chips = [];
let matches = items;

const search = html("input", {
  type: "search",
  placeholder: "Search titles, CSS and messages",
  "aria-label": "Search",
  "aria-keyshortcuts": "/",
});
const shown = html("output");
const clear = html("button", { class: "link" }, "Clear filters");
const list = html("div", { class: "list" });
const more = html("button", { class: "action more" });
const chart = html("div", { class: "plot" });

function drawPlot() {
  const visible = matches.map(({ cause }) => cause);
  if (chart.isConnected)
    chart.replaceChildren(plot(visible, campaign.elapsedMs, chart.clientWidth));
}

/** @param {number} count */
function showUpTo(count) {
  for (const { row } of matches.slice(list.childElementCount, count)) list.append(row());
  const left = matches.length - list.childElementCount;
  more.hidden = left === 0;
  more.textContent = `Show more (${figure(left)} left)`;
}

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = items.filter(({ text }) => words.every((word) => text.includes(word)));
  const active = [...chosen].filter(([, values]) => values.size > 0);
  /** @param {Facet} [except] */
  const passing = (except) =>
    found.filter(({ cause }) =>
      active.every(([facet, values]) => facet === except || values.has(cause[facet])),
    );
  matches = passing();
  for (const { facet, value, button, count } of chips) {
    button.setAttribute("aria-pressed", `${chosen.get(facet)?.has(value)}`);
    count.textContent = figure(passing(facet).filter(({ cause }) => cause[facet] === value).length);
  }
  clear.hidden = words.length + active.length === 0;
  const all = counted(items.length, campaign.noun);
  shown.textContent = clear.hidden ? all : `${figure(matches.length)} of ${all}`;
  list.replaceChildren();
  showUpTo(PAGE_ROWS);
  drawPlot();
}

function clearFilters() {
  search.value = "";
  for (const values of chosen.values()) values.clear();
  applyFilters();
}

/** @type {(facet: Facet, title: string, values: string[]) => HTMLElement} */
function chipGroup(facet, title, values) {
  const picked = new Set();
  chosen.set(facet, picked);
  const buttons = [...new Set(values)].filter(Boolean).map((value) => {
    const count = html("small");
    const label = facet === "kind" ? kindLabel(value) : value;
    const button = html("button", { class: "chip" }, label, " ", count);
    button.addEventListener("click", () => {
      if (!picked.delete(value)) picked.add(value);
      applyFilters();
    });
    chips.push({ facet, value, button, count });
    return button;
  });
  const group = { class: "chips", role: "group", "aria-label": title };
  return html("div", group, html("span", {}, title), html("div", {}, ...buttons));
}

function openLinkedCause() {
  const item = items.find(({ cause }) => `#${encodeURIComponent(cause.id)}` === location.hash);
  if (!item) return;
  if (!matches.includes(item)) clearFilters();
  showUpTo(matches.indexOf(item) + 1);
  item.row().open = true;
  item.row().scrollIntoView();
}

/** @type {(title: string, content: HTMLElement) => HTMLElement} */
const panel = (title, content) =>
  html("section", { class: "panel" }, html("h2", {}, title), content);

/** @param {Facet} facet */
const valuesOf = (facet) => causes.map((cause) => cause[facet]);

const runtimes = [
  ...campaign.tools.map(({ name, version }) => `${name} ${version}`),
  campaign.node && `Node ${campaign.node}`,
  campaign.chromium && `Chromium ${campaign.chromium}`,
];

document.body.append(
  masthead(campaign, live),
  html(
    "main",
    {},
    live.length > 0 &&
      html(
        "div",
        { class: "overview" },
        live.some(({ foundAtMs }) => foundAtMs !== undefined) && panel("Causes over time", chart),
        panel("By tool and kind", html("div", { class: "scroll" }, tally(campaign, live))),
      ),
    causes.length > 0 &&
      html(
        "section",
        { "aria-label": "Causes" },
        html(
          "search",
          {},
          html("div", { class: "query" }, search, clear, shown),
          chipGroup("tool", "Tool", [
            ...campaign.tools.map(({ name }) => name),
            ...valuesOf("tool"),
          ]),
          chipGroup("kind", "Kind", kindsIn(causes)),
          showsStatus && chipGroup("status", "Status", valuesOf("status")),
        ),
        list,
        more,
      ),
  ),
  html("footer", {}, runtimes.filter(Boolean).join(" · ")),
);
document.title = `${document.querySelector("h1")?.textContent} · css-fuzzer`;

search.addEventListener("input", applyFilters);
clear.addEventListener("click", () => {
  clearFilters();
  search.focus();
});
more.addEventListener("click", () => {
  const first = list.childElementCount;
  showUpTo(first + PAGE_ROWS);
  list.children[first].querySelector("summary")?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener("resize", drawPlot);
addEventListener("hashchange", openLinkedCause);
applyFilters();
openLinkedCause();
