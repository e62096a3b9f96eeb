// A sanitizer on parse5 that honours the whole policy. Each of its neighbours changes one part.
import { defaultTreeAdapter as adapter, html as spec, parseFragment, serialize } from "parse5";

const context = adapter.createElement("div", spec.NS.HTML, []);
const MAX_DEPTH = 256; // Well short of where browsers stop nesting.
const MAX_ROUNDS = 4;
const URLS = new Set(
  "href src action formaction xlink:href poster background cite data longdesc from to by".split(" "),
);
// Whatever may be a URL in a list is held to be one.
const CANDIDATE = /(?:^|,)[\t\n\f\r ,]*(?=([^\t\n\f\r ]*[^\t\n\f\r ,]))/g;
const URL_LISTS = new Map([
  ["srcset", CANDIDATE],
  ["imagesrcset", CANDIDATE],
  ["ping", /([^\t\n\f\r ]+)/g],
  ["values", /([^;]+)/g],
]);

const childrenOf = (node) => (node.content ?? node).childNodes;
const nameOf = ({ prefix, name }) => (prefix ? `${prefix}:${name}` : name).toLowerCase();
const textNode = (value) => ({ nodeName: "#text", value });

export function keepsUrl(url, policy) {
  if (URL.canParse(url)) return policy.schemes.includes(new URL(url).protocol.slice(0, -1));
  return policy.relativeUrls && URL.canParse(url, "relative://host.invalid/");
}

/** Equal for equal trees, however their text is split up. */
function digest(node) {
  if (node.nodeName === "#text") return node.value;
  if (node.nodeName === "#comment") return `\0!${node.data}\0`;
  const attributes = (node.attrs ?? []).map((each) => `\0@${nameOf(each)}\0${each.value}`);
  const inside = childrenOf(node).map(digest).join("");
  return `\0<${node.namespaceURI} ${node.nodeName}${attributes.join("")}\0${inside}\0>`;
}

export function makeSanitizer({
  keepsUrl: keeps = keepsUrl,
  readValue = (attribute) => attribute.value,
  looksInside = () => true,
  maxDepth = MAX_DEPTH,
  checksOutput = true,
  parserOptions = {},
} = {}) {
  function keepsAttribute(attribute, element, { policy, html }) {
    const name = nameOf(attribute);
    const lists = (key) =>
      Object.hasOwn(policy.attributes, key) && policy.attributes[key].includes(name);
    const hasPrefix = policy.attributePrefixes.some((prefix) => name.startsWith(prefix));
    if (!lists("*") && !lists(element.tagName.toLowerCase()) && !hasPrefix) return false;
    const value = readValue(attribute, element, html);
    if (URLS.has(name)) return keeps(value, policy);
    const list = URL_LISTS.get(name);
    return !list || [...value.matchAll(list)].every(([, url]) => keeps(url, policy));
  }

  /** The nodes that take this one's place. */
  function clean(node, depth, job) {
    const { policy } = job;
    if (node.nodeName === "#text") return [node];
    if (node.nodeName === "#comment") return policy.comments ? [node] : [];
    const tag = node.tagName.toLowerCase();
    if (depth > maxDepth || policy.removeWithContent.includes(tag)) return [];
    const isAllowed =
      policy.tags.includes(tag) &&
      (policy.svg || node.namespaceURI !== spec.NS.SVG) &&
      (policy.mathml || node.namespaceURI !== spec.NS.MATHML);
    if (isAllowed) {
      node.attrs = node.attrs.filter((attribute) => keepsAttribute(attribute, node, job));
      if (looksInside(node)) cleanChildren(node.content ?? node, depth, job);
      return [node];
    }
    if (policy.disallowed === "remove") return [];
    const inside = childrenOf(node).flatMap((child) => clean(child, depth + 1, job));
    if (policy.disallowed === "unwrap") return inside;
    return [textNode(`<${tag}>`), ...inside, textNode(`</${tag}>`)];
  }

  function cleanChildren(parent, depth, job) {
    parent.childNodes = parent.childNodes.flatMap((child) => clean(child, depth + 1, job));
    for (const child of parent.childNodes) child.parentNode = parent;
  }

  // An output is safe only if it parses as the tree that was cleaned.
  return (html, policy) => {
    let tree = parseFragment(context, html, parserOptions);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      cleanChildren(tree, 0, { policy, html });
      html = serialize(tree);
      if (!checksOutput) return html;
      const cleaned = digest(tree);
      tree = parseFragment(context, html, parserOptions);
      if (digest(tree) === cleaned) return html;
    }
    return "";
  };
}

export const sanitize = makeSanitizer();
