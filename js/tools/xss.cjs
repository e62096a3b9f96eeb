"use strict";

const { allowedTags, underPolicy } = require("../lane/policy.cjs");

/** @type {import("../lane/tool.cjs").MakeTool} */
module.exports = (installed) => {
  const { FilterXSS, escapeAttrValue } = installed.load();
  return {
    isRejection: () => false,
    sanitize: underPolicy((policy) => {
      const { attributes, attributePrefixes, removeWithContent, disallowed } = policy;
      const everywhere = attributes["*"] ?? [];
      /** @type {Record<string, string[]>} */
      const whiteList = {};
      for (const tag of allowedTags(policy))
        whiteList[tag] = Object.hasOwn(attributes, tag)
          ? everywhere.concat(attributes[tag])
          : everywhere;
      const filter = new FilterXSS({
        whiteList,
        allowCommentTag: policy.comments,
        stripIgnoreTag: disallowed !== "escape",
        stripIgnoreTagBody:
          disallowed === "remove" || (removeWithContent.length > 0 && removeWithContent),
        /** @type {(tag: string, name: string, value: string) => string | undefined} */
        onIgnoreTagAttr: (_, name, value) =>
          attributePrefixes.some((start) => name.startsWith(start))
            ? `${name}="${escapeAttrValue(value)}"`
            : undefined,
      });
      return (html) => filter.process(html);
    }),
  };
};
