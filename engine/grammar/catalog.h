// The grammar as text: webref's definitions, amended by the supplement in data/grammar/.
// docs/generator.md describes the supplement's statements.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/grammar/node.h"

namespace fuzzer::grammar {

// All that is said about one name.
struct Entry {
  std::string syntax;  // What is valid. Empty for a primitive, such as <string>.
  std::string sample;  // What to derive in its place, if anything.
  std::string holds;   // Rules: the syntax of an item in the block.
  std::string needs;   // Rules: the declarations that the block must have.
  // Constraints that specs give in prose. Only the referee heeds them.
  std::string excludes;  // What a match may not be as a whole.
  std::string forbids;   // What may not appear in a match, at any depth.
  std::string check;     // The name of a test, written in code, that a match must pass.
  std::string binds;     // Further operands of the math functions inside a match,
  std::string boundAs;   // and their quantity.
  std::vector<std::string> urls;
  std::vector<std::string> tags;
  bool isStandard = false;  // Its name has a vendor prefix, but no vendor adds to its syntax.
  uint32_t weight = kUnitWeight;
  std::optional<uint32_t> notability;  // How readily the referee cites it, on the scale of weights.
};

// A type of numeric value, such as "length".
struct Quantity {
  std::string name;
  std::vector<std::string> units;  // The canonical unit, then the others from common to rare.
};

// The typing of one math function. A type is the name of a quantity, "same" (as the context's) or
// "any" (so long as the arguments agree).
struct MathSignature {
  std::string function;
  std::string argument;
  std::string result;
};

struct Catalog {
  // The extract in build/grammar.json, then each file of data/grammar/ in order of name.
  static Catalog load(const std::filesystem::path& packageRoot);

  // Applies the statements of one supplement file. Throws an Error that quotes a bad one.
  void amend(std::string_view supplement);
  // Applies each .grammar file of the folder, in order of name.
  void amendFromFolder(const std::filesystem::path& folder);

  std::unordered_map<std::string, Entry> entries;  // By name, without the angle brackets.
  std::vector<std::string> supplemented;           // The names that the supplement defines.
  std::map<std::string, uint32_t, std::less<>> keywordWeights;
  std::vector<Quantity> quantities;
  std::vector<MathSignature> mathSignatures;
};

// "css-color-5" for https://drafts.csswg.org/css-color-5/#color-mix
std::string_view specSlug(std::string_view url);

}  // namespace fuzzer::grammar
