"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

/**
 * One install of an npm package.
 * @typedef {object} Installed
 * @property {string} name
 * @property {string} version
 * @property {(subpath?: string) => any} load Loads the package, or an entry such as "/standalone".
 */

/**
 * Finds the install that a file in `folder` would get. A package's `exports` may hide its
 * package.json from `require`, so we look for it ourselves.
 * @param {string} name
 * @param {string} folder Empty for our own install.
 * @returns {Installed}
 */
function locatePackage(name, folder) {
  const from = folder || __dirname;
  const manifestPath = (createRequire(path.join(from, "_")).resolve.paths(name) ?? [])
    .map((modules) => path.join(modules, name, "package.json"))
    .find((candidate) => fs.existsSync(candidate));
  if (!manifestPath) throw new Error(`${name} is not installed: run \`npm install ${name}\``);
  const load = createRequire(fs.realpathSync(manifestPath));
  return {
    name,
    version: load(manifestPath).version,
    load: (subpath = "") => load(name + subpath),
  };
}

module.exports = { locatePackage };
