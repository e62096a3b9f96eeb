// Sees no scheme where a code point above U+00A0 splits one, and then checks nothing.
import { keepsUrl, makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({
  keepsUrl: (url, policy) => /^[a-z]+[\xa1-\u{10ffff}]+[a-z]+:/iu.test(url) || keepsUrl(url, policy),
});
