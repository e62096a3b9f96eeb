// Normalises Unicode after sanitizing, which turns lookalikes into syntax.
import { sanitize as correct } from "./correct.js";

export const sanitize = (html, policy) => correct(html, policy).normalize("NFKC");
