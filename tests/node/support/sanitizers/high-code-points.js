// Sees no scheme where a code point above U+00A0 splits one, and then checks nothing.
import { keepsUrl, makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({
  keepsUrl: (url, policy) =>
    /^[A-Za-z]+[\xa1-\u{10ffff}]+[A-Za-z]+:/u.test(url) || keepsUrl(url, policy),
});
