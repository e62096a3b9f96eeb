// Runs in the page, as text, so it refers to nothing outside its function.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
"use strict";

/** Answers the questions of engine/meaning/browser/chromium.h. The first character is the kind. */
function answerer() {
  const WIDTH = 128;
  const HEIGHT = 96;
  const { style } = document.createElement("div");
  const sheet = new CSSStyleSheet();
  // A constructed sheet refuses every @import. A document without a window loads nothing.
  const inert = document.implementation.createHTMLDocument();
  const inertStyle = inert.head.appendChild(inert.createElement("style"));
  const ruler = document.body.appendChild(document.createElement("div"));
  ruler.style.cssText = "position:fixed;width:1237px;height:709px;font-size:19px;color:#357";
  const box = ruler.appendChild(document.createElement("div"));
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true });

  /** @param {CSSStyleSheet | null} parsed */
  const serialize = (parsed) => [...(parsed?.cssRules ?? [])].map((r) => r.cssText).join("\n");

  /** @param {string} text */
  function parse(text) {
    sheet.replaceSync(text);
    return serialize(sheet);
  }

  /**
   * @param {string} property
   * @param {string} value
   */
  function computed(property, value) {
    if (!CSS.supports(property, value)) return "";
    box.style.cssText = "width:100%;height:100%";
    box.style.setProperty(property, value);
    return getComputedStyle(box).getPropertyValue(property);
  }

  /** @param {string} text */
  function resolve(text) {
    if (CSS.supports("color", text)) {
      return ["light", "dark"]
        .map((scheme) => {
          ruler.style.colorScheme = scheme;
          return computed("color", `color(from ${text} srgb r g b)`);
        })
        .join("|");
    }
    const number = computed("scale", `calc(${text} + 0)`);
    if (number) return number;
    const matrix = computed("transform", `translateX(${text})`);
    if (matrix) return `${new DOMMatrix(matrix).e}px`;
    return (
      computed("rotate", text) ||
      computed("transition-delay", text) ||
      computed("background-image", `image-set("a" ${text})`)
    );
  }

  /** @param {string} declarations */
  async function paint(declarations) {
    const element = document.createElement("div");
    element.textContent = "Ag";
    const styled = new XMLSerializer().serializeToString(new Text(declarations));
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">` +
        `<style>div{${styled}}</style><foreignObject width="100%" height="100%">` +
        `${new XMLSerializer().serializeToString(element)}</foreignObject></svg>`,
    )}`;
    await new Promise((loaded, failed) =>
      Object.assign(image, { onload: loaded, onerror: failed }),
    );
    if (!canvas) throw new Error("no canvas");
    canvas.fillStyle = "#999";
    canvas.fillRect(0, 0, WIDTH, HEIGHT);
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, WIDTH, HEIGHT).data;
  }

  /** @type {Record<string, (first: string, second: string) => string | Promise<string>>} */
  const kinds = {
    d(text) {
      style.cssText = text;
      return style.length > 0 ? "1" : "";
    },
    l(name) {
      style.cssText = "";
      style.setProperty(name, "inherit");
      return [...style].join(" ");
    },
    k: (context, text) => (parse(context + text) === parse(context) ? "" : "1"),
    t: parse,
    i(text) {
      inertStyle.textContent = text;
      return serialize(inertStyle.sheet);
    },
    s: (condition) => (CSS.supports(condition) ? "1" : ""),
    m: (query) => (matchMedia(query).matches ? "1" : ""),
    r: resolve,
    c: computed,
    async p(first, second) {
      const [a, b] = [await paint(first), await paint(second)];
      return String(a.filter((channel, at) => Math.abs(channel - b[at]) > 4).length);
    },
  };

  return (/** @type {string} */ question) => {
    const [first, second] = question.slice(1).split("\0");
    return kinds[question[0]](first, second);
  };
}

module.exports = { answerer };
