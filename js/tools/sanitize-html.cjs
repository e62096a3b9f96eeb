"use strict";

const { allowedTags, underPolicy } = require("../lane/policy.cjs");

const MODES = { escape: "escape", unwrap: "discard", remove: "completelyDiscard" };
// The option replaces this default, which the package does not export.
const NON_TEXT_TAGS = ["script", "style", "textarea", "option", "xmp"];

/** @param {import("../lane/policy.cjs").Policy} policy */
function optionsFor(policy) {
  const { attributes, attributePrefixes, removeWithContent } = policy;
  const everywhere = [...(attributes["*"] ?? []), ...attributePrefixes.map((start) => `${start}*`)];
  return {
    allowedTags: allowedTags(policy),
    allowedAttributes: { ...attributes, "*": everywhere },
    allowedSchemes: policy.schemes,
    allowedSchemesByTag: {},
    allowProtocolRelative: policy.relativeUrls,
    disallowedTagsMode: MODES[policy.disallowed],
    nonTextTags:
      removeWithContent.length > 0 ? [...NON_TEXT_TAGS, ...removeWithContent] : undefined,
    allowVulnerableTags: true, // Only silences a warning.
  };
}

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const sanitizeHtml = installed.load();
  return {
    isRejection: () => false,
    sanitize: underPolicy((policy) => {
      const options = optionsFor(policy);
      return (html) => sanitizeHtml(html, options);
    }),
  };
};
