// Answers with the browsers of a browserslist query in the form that lightningcss takes.
"use strict";

const { sendAnswer } = require("./answer.cjs");

try {
  const browsers = require("browserslist")(process.argv[2]);
  sendAnswer(require("lightningcss").browserslistToTargets(browsers));
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
