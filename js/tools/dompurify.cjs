"use strict";

const { treeWriter } = require("../browser/page-markup.cjs");
const { locateOptional } = require("../lane/package.cjs");
const { allowedTags, underPolicy } = require("../lane/policy.cjs");

/**
 * DOMPurify tries this on most values that are no URLs too, so any text without a scheme must pass.
 * @param {string[]} schemes
 */
function urlPattern(schemes) {
  const allowed = schemes.map((scheme) => `${scheme.replaceAll(/\W/g, "\\$&")}:|`).join("");
  return new RegExp(`^(?:${allowed}(?![a-z][a-z0-9+.-]*:))`, "i");
}

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed, folder) => {
  // By default, jsdom runs no script and loads nothing.
  const { JSDOM, VirtualConsole } = locateOptional("jsdom", "", folder).load();
  const { window } = new JSDOM("", { virtualConsole: new VirtualConsole() });
  // Each document that is searched by a selector would add listeners to the window, and so live for
  // ever. No event is fired here.
  window.addEventListener = () => {};
  const purifier = installed.load()(window);
  if (!purifier.isSupported) throw new Error(`DOMPurify ${installed.version} refuses this jsdom`);
  const treeOf = treeWriter(window);
  const markupOf = Object.getOwnPropertyDescriptor(window.Element.prototype, "innerHTML")?.get;
  return {
    isRejection: () => false,
    sanitize: underPolicy((policy) => {
      const config = {
        ALLOWED_TAGS: [...allowedTags(policy), "#text", ...(policy.comments ? ["#comment"] : [])],
        ALLOWED_ATTR: Object.values(policy.attributes).flat(),
        ALLOW_DATA_ATTR: policy.attributePrefixes.includes("data-"),
        ALLOW_ARIA_ATTR: policy.attributePrefixes.includes("aria-"),
        ALLOWED_URI_REGEXP: urlPattern(policy.schemes),
        ADD_FORBID_CONTENTS: policy.removeWithContent,
        KEEP_CONTENT: policy.disallowed !== "remove",
        RETURN_DOM: true,
      };
      return (html) => {
        // Without RETURN_DOM, it would return this element's innerHTML. One thing differs: a
        // forbidden `is` costs the element here, and there only its value.
        const body = purifier.sanitize(html, config);
        if (!body || typeof body === "string") return body ?? "";
        return [markupOf?.call(body), treeOf(body)];
      };
    }),
  };
};
