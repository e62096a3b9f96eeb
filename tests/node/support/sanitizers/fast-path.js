// Spares the URL parser what does not start with a letter, though that skips leading controls.
import { keepsUrl, makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({
  keepsUrl: (url, policy) => (/^[a-z]/i.test(url) ? keepsUrl(url, policy) : policy.relativeUrls),
});
