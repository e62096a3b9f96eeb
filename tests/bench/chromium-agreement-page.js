// The part of chromium-agreement.js that runs in Chromium. Nothing here uses the referee.

const CLOSERS = { "(": ")", "[": "]", "{": "}" };
const isNamePart = (c) => c > "\x7f" || "-_".includes(c) || c.toLowerCase() !== c.toUpperCase();
const isDigit = (c) => c >= "0" && c <= "9";

const isWord = (piece = " ") => isNamePart(piece[0]) || isDigit(piece[0]) || piece[0] === "\\";

/** The character that the escape at `at` stands for, and where the escape ends. */
function readEscape(text, at) {
  let end = at + 1;
  while (end <= at + 6 && "0123456789abcdefABCDEF".includes(text[end])) end += 1;
  if (end === at + 1) return { character: text[end], end: end + 1 };
  const character = String.fromCodePoint(Number.parseInt(text.slice(at + 1, end), 16));
  return { character, end: " \t\n".includes(text[end]) ? end + 1 : end };
}

/** A name without its escapes, in lower case. */
function decode(name) {
  const at = name.indexOf("\\");
  if (at < 0) return name.toLowerCase();
  const { character, end } = readEscape(name, at);
  return (name.slice(0, at) + character).toLowerCase() + decode(name.slice(end));
}

/** Splits text into words, strings and single marks, without comments. Escapes stay as written. */
function split(text) {
  const pieces = [];
  for (let at = 0; at < text.length;) {
    const start = at;
    const skipTo = (end) => {
      while (at < text.length && text[at] !== end) at += text[at] === "\\" ? 2 : 1;
      at += 1;
    };
    if (text.startsWith("/*", at)) {
      at = text.indexOf("*/", at + 2) + 2;
      pieces.push("/**/");
      continue;
    }
    while (at < text.length && isWord(text[at])) {
      at = text[at] === "\\" ? readEscape(text, at).end : at + 1;
    }
    const isUrl = text[at] === "(" && decode(text.slice(start, at)) === "url";
    if (isUrl && !`"'`.includes(text.slice(at + 1).trimStart()[0])) skipTo(")");
    else if (at === start && `"'`.includes(text[at++])) skipTo(text[start]);
    pieces.push(text.slice(start, at));
  }
  return pieces;
}

/** The rules and declarations in `pieces`, as a tree of `{head, children}`. */
function itemsOf(pieces) {
  const items = [];
  const isBlank = (piece) => piece === "/**/" || piece.trim() === "";
  let head = [];
  const finish = (children) => {
    if (head.length > 0) items.push({ head, children });
    head = [];
  };
  for (let at = 0; at < pieces.length; at += 1) {
    const start = at;
    for (const open = []; at === start || open.length > 0; at += 1) {
      if (Object.hasOwn(CLOSERS, pieces[at])) open.push(CLOSERS[pieces[at]]);
      else if (pieces[at] === open.at(-1) || at >= pieces.length) open.pop();
    }
    const group = pieces.slice(start, at);
    at -= 1;
    if (group[0] === ";") finish();
    else if (group[0] === "{" && !head[0]?.startsWith("--")) finish(itemsOf(group.slice(1, -1)));
    else if (head.length > 0 || !isBlank(group[0])) head.push(...group);
  }
  finish();
  return items.filter((item) => item.head.join("").trim() !== "-->");
}

const textOf = ({ head, children }) =>
  head.join("") + (children ? `{${children.map(textOf).join("")}}` : ";");

function parse(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
}

const SUBSTITUTIONS = new Set("var env attr if inherit ident random-item --".split(" "));

/** A name, a number's unit or kind, or a mark. */
function kindOf(piece = "", next = "") {
  if (`"'`.includes(piece[0])) return "string";
  const name = decode(piece);
  if (name.startsWith("--")) return "--";
  if (name.startsWith("url(")) return "url";
  if (!isDigit(piece.replace("-", "")[0])) return name;
  const unit = [...name].filter((c) => c !== "-" && !isDigit(c)).join("");
  return unit || (next === "%" || next === "." ? next : "number");
}

/** An item's name in its place, and each kind of piece that it has, in the function around it. */
function featuresOf(item, parent) {
  const head = item.head.filter((piece) => piece !== "/**/");
  const isSelector = head[0] !== "@" && item.children !== undefined;
  const name = isSelector ? "selector" : head[0] === "@" ? `@${kindOf(head[1])}` : kindOf(head[0]);
  const features = [`${parent} > ${name}`];
  const functions = [];
  let isUnchecked = false;
  head.forEach((piece, at) => {
    const [before, after] = [head[at - 1], head[at + 1]];
    const kind = kindOf(piece, after) + (after === "(" ? "()" : "");
    if (piece === ")") functions.pop();
    if (piece === "(") functions.push(kindOf(before));
    if (piece === "(" && SUBSTITUTIONS.has(functions.at(-1))) isUnchecked = true;
    if (piece.trim() === "") return;
    if (!isSelector) {
      features.push(`${parent} > ${name} ${functions.at(-1)}: ${kind}`);
    } else if (!isWord(piece)) {
      // A mark goes by what it follows, as in `||` and `.a-*`.
      features.push(`${functions.at(-1)}: ${isWord(before) ? "word" : kindOf(before)} ${kind}`);
    } else if (before === ":" || (after === "]" && before.trim() === "")) {
      // Pseudo selectors and attribute flags. The names of classes and elements are no features.
      features.push(`selector: ${kind}`);
    }
  });
  return { name, features, isUnchecked };
}

/** Each item of a case with its features, and whether Chromium keeps it when it stands alone. */
function* probe(items, wrap = (text) => text, parent = "") {
  for (const item of items) {
    const { name, features, isUnchecked } = featuresOf(item, parent);
    const head = item.head.join("");
    // A registration stands or falls as a whole.
    const isWhole = name === "@property";
    const text = isWhole || !item.children ? textOf(item) : `${head}{}`;
    let isKept = name === "@import" ? keepsImport(text) : parse(wrap(text)) !== parse(wrap(""));
    if (name === "@charset") isKept = true;
    if (name === "@media") isKept &&= keepsMediaQueries(item.head);
    if (name === "selector") isKept &&= keepsForgivingLists(item.head);
    yield { text, features, isKept, isUnchecked };
    if (isKept && item.children && !isWhole) {
      yield* probe(item.children, (inner) => wrap(`${head}{${inner}}`), name);
    }
  }
}

/** `selector()` forgives nothing, so it shows whether :is() and :where() have lost an item. */
function keepsForgivingLists(head) {
  return head.every((piece, at) => {
    if (!["is", "where"].includes(decode(piece)) || head[at + 1] !== "(") return true;
    let end = at + 2;
    for (let depth = 1; depth > 0; end += 1) depth += { "(": 1, ")": -1 }[head[end]] ?? 0;
    // It refuses an empty list too, which has nothing to lose.
    const list = head
      .slice(at + 2, end - 1)
      .join("")
      .replaceAll("()", "(*)");
    return list.replaceAll("/**/", "").trim() === "" || CSS.supports(`selector(:is(${list}))`);
  });
}

/** A malformed media query is kept, but as `not all`. */
function keepsMediaQueries(head) {
  const countIn = (text) => text.toLowerCase().split("not all").length;
  const written = head.filter((piece) => piece !== "/**/" && piece.trim() !== "").join(" ");
  return countIn(parse(`${head.join("")}{}`)) <= countIn(written);
}

/** A constructed sheet refuses every @import. A document without a window loads nothing. */
function keepsImport(text) {
  const inert = document.implementation.createHTMLDocument();
  const style = inert.head.appendChild(inert.createElement("style"));
  style.textContent = text;
  return style.sheet.cssRules.length > 0;
}

/** A feature is supported if Chromium keeps some item that has it in `survey`, a separate sample. */
globalThis.measure = ({ survey, cases }) => {
  const probeCase = (source) => {
    const items = itemsOf(split(source.replace("<!--", "")));
    const namespaces = items.filter(({ head }) => kindOf(head[1]) === "namespace");
    const others = items.filter((item) => !namespaces.includes(item));
    const prologue = namespaces.map(textOf).join("");
    return [...probe(namespaces), ...probe(others, (text) => prologue + text)];
  };
  const known = new Set();
  const unchecked = new Set();
  const isSupported = ({ features, isUnchecked }) =>
    features.every((each) => known.has(each) || (isUnchecked && unchecked.has(each)));
  for (const source of survey) {
    for (const { features, isKept, isUnchecked } of probeCase(source)) {
      // Beside a substitution function anything is kept, which counts only for such values.
      if (isKept) for (const feature of features) (isUnchecked ? unchecked : known).add(feature);
    }
  }
  const result = { total: cases.length, whole: 0, supported: 0, agreed: 0, dropped: [] };
  for (const source of cases) {
    const items = probeCase(source);
    const dropped = items.filter(({ isKept }) => !isKept);
    if (dropped.length === 0) result.whole += 1;
    if (!items.every(isSupported)) continue;
    result.supported += 1;
    if (dropped.length === 0) result.agreed += 1;
    result.dropped.push(...dropped.map(({ text }) => text.replaceAll("\n", " ")));
  }
  return result;
};
