// Judges a URL as the source spells it, before its character references are decoded.
import { makeSanitizer } from "./correct.js";

export const sanitize = makeSanitizer({
  parserOptions: { sourceCodeLocationInfo: true },
  readValue({ name, value }, element, html) {
    const place = element.sourceCodeLocation?.attrs?.[name];
    const written = place ? html.slice(place.startOffset, place.endOffset) : "";
    return /=["']?([a-z]+&#?\w+;[^"']*)/i.exec(written)?.[1] ?? value;
  },
});
