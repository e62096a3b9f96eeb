import { findChromium } from "../../../scripts/lib/chromium.js";

export const chromium = findChromium();

export const needsChromium = { skip: !chromium && !process.env.CI && "Chromium is not installed" };

/** The environment in which the program finds it. */
export const withChromium = { PATH: process.env.PATH, CSS_FUZZER_CHROMIUM: chromium };
