// Leaves the content of a template alone, as it is inert, and allows any depth. At their depth cap,
// browsers put that content beside the template.
import { makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({
  looksInside: (element) => !element.content,
  maxDepth: Infinity,
});
