// Trusts its output to parse as the tree that it cleaned. Raw text and foreign content may not.
import { makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({ checksOutput: false });
