// What the adapters of sanitizers share.
"use strict";

/** @typedef {import("../../types/index.cjs").Policy} Policy As in engine/sanitize/policy.h. */

const NOTHING_ALLOWED =
  '{"tags":[],"attributes":{},"attributePrefixes":[],"schemes":[],"removeWithContent":[],' +
  '"disallowed":"unwrap","relativeUrls":true,"comments":false,"svg":true,"mathml":true}';

/**
 * @param {string} text With every key.
 * @returns {Policy}
 */
const readPolicy = (text = NOTHING_ALLOWED) => JSON.parse(text);

/**
 * Sets a sanitizer up anew only when the policy changes.
 * @param {(policy: Policy) => (html: string) => import("./tool.cjs").Answer} setUp
 * @returns {import("./tool.cjs").GuardedOperation}
 */
function underPolicy(setUp) {
  /** @type {string | undefined} */
  let last;
  /** @type {ReturnType<typeof setUp> | undefined} */
  let sanitize;
  return (html, text) => {
    if (!sanitize || text !== last) {
      sanitize = setUp(readPolicy(text));
      last = text;
    }
    return sanitize(html);
  };
}

/**
 * The tags to allow. No namespace begins without its root element, so leaving that out forbids it.
 * @param {Policy} policy
 */
const allowedTags = ({ tags, svg, mathml }) =>
  tags.filter((tag) => (svg || tag !== "svg") && (mathml || tag !== "math"));

module.exports = { allowedTags, readPolicy, underPolicy };
