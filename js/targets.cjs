// Prints the browsers of a browserslist query in the form that lightningcss takes.
"use strict";

try {
  const browsers = require("browserslist")(process.argv[2]);
  console.log(JSON.stringify(require("lightningcss").browserslistToTargets(browsers)));
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
