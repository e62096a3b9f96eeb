// Runs in the page, as text, so it refers to nothing outside its function.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
"use strict";

/**
 * As engine/meaning/browser/trial.cc writes them. Numbers are indices into the trial's arrays.
 * @typedef {[parent: number, namespace: string, tag: string, hasText: boolean, ...attributes: string[]]} Part
 * @typedef {[node: number, pseudo: string, read: number, planted: number, markers: number[], top: number]} Probe
 * @typedef {[sheets: number[][], width: number, height: number, style: string, isInline: boolean, probes: number[]]} Scene
 * @typedef {{ sheets: string[], nodes: Part[], lists: string[][], probes: Probe[], scenes: Scene[] }} Trial
 */

/** Applies two stylesheets to one document, and lists the computed values that differ as text. */
function trialRunner() {
  const MAX_DIFFERENCES = 5000;
  const HTML = "http://www.w3.org/1999/xhtml";
  const CANDIDATES = `rgb(1,2,3) rgb(4,5,6) 7px 11px 3 5 0.3 0.7 7s 11s 7deg 11deg 70% 110% "x" "y"
    linear-gradient(red,red) linear-gradient(tan,tan) blur(7px) blur(11px) scale(3) scale(5)
    circle(7px) circle(11px) 7px_7px 11px_11px --x --y "aaaa" "bbbb" dotted dashed center end right
    hidden scroll flex grid relative sticky column wrap italic uppercase lowercase underline
    overline nowrap preserve collapse content-box padding-box border-box repeat-x round space fixed
    local linear ease-in reverse alternate paused both forwards backwards multiply screen cover
    contain pointer move break-all break-word ellipsis inside small-caps avoid bottom top text all
    isolate size balance smooth dark light thin stable exact bevel evenodd alpha add subtract
    allow-discrete preserve-3d tabular-nums sub under over hide none auto normal`
    .split(/\s+/)
    .map((value) => value.replace("_", " "));

  const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
  const view = /** @type {Window & typeof globalThis} */ (frame.contentWindow);
  const page = view.document;
  const stage = page.createElement("x-stage");
  stage.appendChild(page.createElement("base")).href = document.baseURI;
  // Nothing under this has a box, so that values are computed ones, and no layout is needed.
  const hidden = stage.appendChild(page.createElement("x-stage"));
  const important = (/** @type {string} */ text) => text.replaceAll(";", "!important;");
  hidden.style.cssText = important(
    "all:initial;display:none;font-size:21px;color:#123456;color-scheme:inherit;",
  );
  page.documentElement.replaceWith(stage);
  const baseline = new view.CSSStyleSheet();
  const sample = document.body.appendChild(document.createElement("div"));
  sample.hidden = true;

  /** @type {Map<string, string[]>} */
  const unusual = new Map();

  /**
   * Two values, neither the initial one: for an element, and for its parent.
   * @param {string} property
   */
  function unusualValues(property) {
    if (property.startsWith("--")) return ["weaker", "inherited"];
    let values = unusual.get(property);
    if (values) return values;
    const computed = (/** @type {string} */ value) => {
      sample.style.cssText = `border-style:solid;${property}:${value}`;
      return getComputedStyle(sample).getPropertyValue(property);
    };
    const initial = computed("initial");
    values = [];
    for (const value of CANDIDATES) {
      if (values.length === 2) break;
      if (CSS.supports(property, value) && computed(value) !== initial) values.push(value);
    }
    if (values.length === 1) values.push(values[0]);
    unusual.set(property, values);
    return values;
  }

  /**
   * @param {string[]} properties
   * @param {number} which
   */
  function unusualStyle(properties, which) {
    let text = "";
    for (const property of properties) {
      const value = unusualValues(property)[which];
      if (value) text += `${CSS.escape(property)}:${value};`;
    }
    return text;
  }

  /** @param {Part[]} nodes */
  function build(nodes) {
    /** @type {HTMLElement[]} */
    const elements = [];

    for (const [parent, namespace, tag, hasText, ...attributes] of nodes) {
      let element;
      try {
        element = page.createElementNS(namespace === "*" ? HTML : namespace, tag);
      } catch {
        element = page.createElement("div");
      }
      for (let at = 0; at < attributes.length; at += 2) {
        try {
          element.setAttribute(attributes[at], attributes[at + 1]);
        } catch {
          // No element can have this name, so the rule counts as not reached.
        }
      }
      if (hasText) element.append(" x");
      (elements[parent] ?? hidden).appendChild(element);
      elements.push(/** @type {HTMLElement} */ (element));
    }

    return elements;
  }

  /**
   * @param {Trial} trial
   * @param {HTMLElement[]} elements
   */
  function setBaseline({ probes, lists }, elements) {
    /** @type {Map<string, string>} */
    // Only HTML elements heed this attribute of their own accord.
    const rules = new Map(["ltr", "rtl"].map((way) => [`[dir=${way}]`, `direction:${way}`]));
    for (const [node, pseudo, , planted] of probes) {
      if (lists[planted].length === 0) continue;
      const element = elements[node];
      element.setAttribute(`data-own${planted}${pseudo && "p"}`, "");
      (pseudo ? element : element.parentElement)?.setAttribute(`data-parent${planted}`, "");
      const own = `[data-own${planted}${pseudo && "p"}]${pseudo}`;
      if (rules.has(own)) continue;
      rules.set(`[data-parent${planted}]`, unusualStyle(lists[planted], 1));
      rules.set(own, unusualStyle(lists[planted], 0));
    }
    baseline.replaceSync(`@layer{${[...rules].map(([key, body]) => `${key}{${body}}`).join("")}}`);
  }

  let shownSize = "";
  let shownStyle = "-";

  /** @param {Scene} scene */
  function setScene([, width, height, style]) {
    const size = `width:${width}px;height:${height}px;`;
    if (size === shownSize && style === shownStyle) return;
    frame.style.cssText = `border:0;${size}`;
    stage.style.cssText = important(`all:initial;display:block;font-size:18px;${size}`) + style;
    [shownSize, shownStyle] = [size, style];
    void stage.offsetWidth;
  }

  /**
   * The values of each probe's properties, one after another. Adds the markers that it meets.
   * @param {Trial} trial
   * @param {HTMLElement[]} elements
   * @param {Scene} scene
   * @param {number} side
   * @param {Set<number>} reached
   */
  function read({ lists, probes }, elements, [, , , , isInline, shown], side, reached) {
    const values = [];
    for (const probe of shown) {
      const [node, pseudo, properties, planted, markers] = probes[probe];
      const element = elements[node];
      const written = isInline ? element.getAttribute("style") : null;
      if (isInline) element.setAttribute("style", unusualStyle(lists[planted], 0));
      const style = view.getComputedStyle(element, pseudo);
      for (const marker of markers) {
        if (marker % 2 !== side || reached.has(marker)) continue;
        if (style.getPropertyValue(`--reached-${marker}`)) reached.add(marker);
      }
      for (const property of lists[properties]) {
        // Without a box, a transform reads as none. A pseudo-element has no typed values either.
        if (property !== "transform") values.push(style.getPropertyValue(property));
        else if (pseudo) values.push(style.getPropertyValue("--staged-transform") || "none");
        else values.push(String(element.computedStyleMap().get(property)));
      }
      if (written !== null) element.setAttribute("style", written);
      else if (isInline) element.removeAttribute("style");
    }
    return values;
  }

  return (/** @type {Trial} */ trial) => {
    const { lists, nodes, probes, scenes } = trial;
    hidden.remove();
    hidden.replaceChildren();
    const elements = build(nodes);
    setBaseline(trial, elements);
    const sheets = trial.sheets.map((text) => {
      const sheet = new view.CSSStyleSheet();
      sheet.replaceSync(text);
      return sheet;
    });
    /** @type {Set<number>} */
    const reached = new Set();
    /** @type {Map<string, unknown[]>} */
    const differences = new Map();
    /** @type {Set<string>} */
    const unreadable = new Set();
    let attached = probes.map((probe) => probe[5]);
    for (const [sceneIndex, scene] of scenes.entries()) {
      const shown = scene[5];
      if (shown.length === 0) continue;
      hidden.remove();
      if (shown.length < probes.length || attached.length < probes.length) {
        for (const top of attached) elements[top].remove();
        attached = shown.map((probe) => probes[probe][5]);
        for (const top of attached) (elements[nodes[top][0]] ?? hidden).append(elements[top]);
      }
      setScene(scene);
      const [before, after] = scene[0].map((pieces, side) => {
        // Styles of elements without a box are not always recomputed unless they are put in anew.
        hidden.remove();
        page.adoptedStyleSheets = [baseline, ...pieces.map((piece) => sheets[piece])];
        stage.appendChild(hidden);
        return read(trial, elements, scene, side, reached);
      });
      let at = -1;
      for (const probe of shown) {
        const [, , properties, plantable] = probes[probe];
        for (const property of lists[properties]) {
          if (!before[++at] && !property.startsWith("--")) unreadable.add(property);
          if (before[at] === after[at] || differences.size >= MAX_DIFFERENCES) continue;
          const key = `${property}\0${before[at]}\0${after[at]}`;
          if (differences.has(key)) continue;
          const planted = lists[plantable].includes(property) ? unusualValues(property) : [];
          differences.set(key, [sceneIndex, probe, property, before[at], after[at], planted]);
        }
      }
    }
    page.adoptedStyleSheets = [];
    return {
      differences: [...differences.values()],
      reached: [...reached],
      unreadable: [...unreadable],
      isCutShort: differences.size >= MAX_DIFFERENCES,
    };
  };
}

module.exports = { trialRunner };
