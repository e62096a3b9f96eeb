// Writes the grammars of @webref/css as rows of [name, syntax, ...urls], which the engine loads
// far faster than the package's own file. docs/generator.md explains the names.
//
//   node scripts/extract-grammar.js build/grammar.json

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

/**
 * @typedef {object} Feature
 * @property {string} name
 * @property {string} href
 * @property {string} [syntax]
 * @property {string[]} [extended] Other specs that add to the syntax.
 * @property {string[]} [for] Where a scoped name applies.
 * @property {"range" | "discrete"} [type] Set on media and container features.
 *
 * @typedef {object} Relations
 * @property {string[]} [longhands]
 * @property {string[]} [resetLonghands]
 * @property {string} [legacyAliasOf]
 * @property {string} [logicalPropertyGroup]
 * @property {string} [initial]
 *
 * @typedef {Feature & Relations} Property
 * @typedef {Feature & {descriptors: Feature[]}} AtRule
 * @typedef {Record<"functions" | "types" | "selectors", Feature[]>
 *   & {atrules: AtRule[], properties: Property[]}} Webref
 */

/** @type {(name: string, syntax: string | undefined, feature: Feature) => string[]} */
const row = (name, syntax, feature) => [
  name,
  syntax ?? "",
  feature.href,
  ...(feature.extended ?? []),
];

/**
 * A row that offers each of the alternatives, or no row if there are none.
 * @type {(name: string, alternatives: string[]) => string[][]}
 */
const index = (name, alternatives) =>
  alternatives.length > 0 ? [[name, alternatives.join(" | ")]] : [];

/**
 * Gives each meaning of a name that has several, such as rect(), a name of its own, and points
 * the features in its scope at it. The unscoped meaning, or else the first, keeps the plain name.
 * @param {Feature[]} features
 * @param {Feature[]} users
 */
function separateScopes(features, users) {
  const meanings = features.toSorted((a, b) => Number("for" in a) - Number("for" in b));
  const taken = new Set();
  for (const feature of meanings) {
    const { name, for: scopes = [] } = feature;
    if (taken.has(name)) {
      feature.name = `${scopes[0]}/${name}`;
      for (const user of users.filter((each) => scopes.includes(each.name))) {
        user.syntax = user.syntax?.replaceAll(`<${name}>`, `<${feature.name}>`) ?? "";
      }
    }
    taken.add(name);
  }
}

/** @param {Feature[]} properties */
function propertyRows(properties) {
  const names = properties.map(({ name }) => name);
  return [
    ...properties.map((property) => row(`'${property.name}'`, property.syntax, property)),
    ...index("any-property-name", names),
    ...index(
      "any-property",
      names.map((name) => `<'${name}':>`),
    ),
  ];
}

/** How specs word an initial value that is no CSS. */
const PROSE = /\b(see|depends|individual|implementation|defined|specific|n\/a)\b/i;

/**
 * What RewriteGenerator knows of properties besides their syntax.
 * @param {Property[]} properties
 */
function relationRows(properties) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const { name, logicalPropertyGroup: group } of properties) {
    if (group) groups.set(group, [...(groups.get(group) ?? []), name]);
  }
  return [
    ...properties.flatMap(({ name, longhands, resetLonghands, legacyAliasOf, initial = "" }) => [
      [`longhands/${name}`, longhands?.join(" ") ?? ""],
      [`resets/${name}`, resetLonghands?.join(" ") ?? ""],
      [`alias/${name}`, legacyAliasOf ?? ""],
      [`initial/${name}`, PROSE.test(initial) ? "" : initial],
    ]),
    ...[...groups].map(([group, names]) => [`related/logical-${group}`, names.join(" ")]),
  ].filter(([, text]) => text);
}

/**
 * @param {AtRule} rule
 * @param {AtRule[]} rules
 */
function atRuleRows(rule, rules) {
  const nameOf = (/** @type {Feature} */ { name }) => `${rule.name}/${name}`;
  const features = rule.descriptors.filter(({ type }) => type);
  const descriptors = rule.descriptors.filter(({ type }) => !type);
  return [
    // The page-margin rules are published with a semicolon after their block.
    row(rule.name, rule.syntax?.replace("};", "}"), rule),
    ...descriptors.map((each) => row(nameOf(each), each.syntax, each)),
    ...features.map((each) =>
      row(nameOf(each), `<${each.type}-feature[${each.name}, ${each.syntax}]>`, each),
    ),
    ...index(
      `${rule.name}/any-descriptor`,
      descriptors.map((each) => `<${nameOf(each)}:>`),
    ),
    ...index(
      `${rule.name}/any-feature`,
      features.map((each) => `<${nameOf(each)}>`),
    ),
    ...index(
      `${rule.name}/any-rule`,
      rules.filter((each) => each.for?.includes(rule.name)).map(({ name }) => `<${name}>`),
    ),
  ];
}

/**
 * @param {string} indexName
 * @param {string} colons
 * @param {Feature[]} selectors
 */
function pseudoRows(indexName, colons, selectors) {
  const pseudos = selectors.filter(
    ({ name }) => name.startsWith(colons) && name[colons.length] !== ":",
  );
  const prefix = "':' ~ ".repeat(colons.length);
  return [
    ...pseudos.map((each) =>
      row(each.name, each.syntax && prefix + each.syntax.slice(colons.length), each),
    ),
    ...index(
      indexName,
      pseudos.map(({ name }) => `<${name}>`),
    ),
  ];
}

const output = process.argv[2];
if (!output) {
  console.error("Usage: node scripts/extract-grammar.js OUTFILE");
  process.exit(2);
}

/** @type {Webref} */
const { atrules, functions, properties, selectors, types } = JSON.parse(
  readFileSync(createRequire(import.meta.url).resolve("@webref/css/css.json"), "utf8"),
);
const values = [...functions, ...types];
separateScopes(values, [...properties, ...values]);

const rows = [
  ...values.map((value) => row(value.name, value.syntax, value)),
  ...propertyRows(properties),
  ...relationRows(properties),
  ...atrules.flatMap((rule) => atRuleRows(rule, atrules)),
  ...pseudoRows("any-pseudo-class", ":", selectors),
  ...pseudoRows("any-pseudo-element", "::", selectors),
];
mkdirSync(dirname(output), { recursive: true });
writeFileSync(output, `[\n${rows.map((each) => JSON.stringify(each)).join(",\n")}\n]\n`);
