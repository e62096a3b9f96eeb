// Atoms: short names for what a token is, from exact to general. Causes are told apart, and known
// again, by the atoms that their failure depends on.
#pragma once

#include <string>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer {

// The part that a token plays, as far as the tree shows.
enum class Part : uint8_t {
  kStructure,  // Closers, and the punctuation that every rule and declaration has.
  kProperty,
  kPseudoClass,
  kPseudoElement,
  kOther,
};

inline bool isPseudo(Part part) {
  return part == Part::kPseudoClass || part == Part::kPseudoElement;
}

struct TokenAtoms {
  Part part = Part::kStructure;
  std::string exact;    // "before", "calc(", "1px". Empty for structure.
  std::string general;  // "<pseudo-element>", "<function>(", "<dimension>".
};

inline constexpr const char* kEscapeAtom = "<escape>";
inline constexpr const char* kUppercaseAtom = "<uppercase>";
inline constexpr const char* kNestedAtom = "<nested-rule>";

// Whether the item has kNestedAtom.
inline bool isNestedRule(const css::Item& item) {
  return item.hasBlock() && item.parent != css::kNone;
}

// One for each token.
std::vector<TokenAtoms> atomsOfTokens(const css::Tree& tree);

// For each item, all the atoms of its own tokens and of the whitespace and comments before it.
// The last entry is for what follows the last item.
std::vector<std::vector<std::string>> atomsOfItems(const css::Tree& tree);

// The index into atomsOfItems that a token counts towards.
uint32_t itemOfToken(const css::Tree& tree, uint32_t token);

}  // namespace fuzzer
