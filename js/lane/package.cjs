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
 * @property {NodeJS.Require} require Finds what the package itself would.
 */

/**
 * A package that is too new for this Node fails on its syntax, its modules or a missing built-in.
 * @param {NodeJS.ErrnoException} error
 * @param {{ name: string, version: string, engines?: { node?: string } }} manifest
 */
function explained(error, { name, version, engines }) {
  const mayBeAge =
    /^(Syntax|Type|Reference)Error$/.test(error.name) || `${error.code}`.startsWith("ERR_");
  if (!engines?.node || !mayBeAge) return error;
  return new Error(
    `${name} ${version} asks for Node ${engines.node}, and does not load in ${process.version}: ${error.message}`,
  );
}

/**
 * A package's `exports` may hide its package.json from `require`, so we look for it ourselves.
 * @param {string} name
 * @param {string} location The package's own folder, or a project that has it installed; if empty,
 * @param {string} folder the install that a file in this folder would get; if empty too, ours.
 * @returns {Installed}
 */
function locatePackage(name, location, folder) {
  const searched = createRequire(path.join(folder || __dirname, "_")).resolve.paths(name) ?? [];
  const places = location
    ? [location, path.join(location, "node_modules", name)]
    : searched.map((modules) => path.join(modules, name));
  for (const place of places) {
    if (!fs.existsSync(path.join(place, "package.json"))) continue;
    const root = fs.realpathSync(place);
    const own = createRequire(path.join(root, "package.json"));
    const manifest = own("./package.json");
    if (manifest.name !== name) continue;
    // Only a package with `exports` can refer to itself by name, whatever its folder is called.
    const load = (subpath = "") => {
      try {
        return own((manifest.exports ? name : root) + subpath);
      } catch (error) {
        throw explained(/** @type {NodeJS.ErrnoException} */ (error), manifest);
      }
    };
    return { name, version: manifest.version, load, require: own };
  }
  throw new Error(
    location
      ? `there is no ${name} at ${location}`
      : `${name} is not installed: run \`npm install ${name}\``,
  );
}

/**
 * For a package that we do not depend on: the project's install, or else one beside us.
 * @type {typeof locatePackage}
 */
function locateOptional(name, location, folder) {
  try {
    return locatePackage(name, location, folder);
  } catch (error) {
    if (location) throw error;
    return locatePackage(name, "", "");
  }
}

module.exports = { locateOptional, locatePackage };
