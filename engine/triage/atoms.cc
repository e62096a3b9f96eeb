#include "engine/triage/atoms.h"

#include "engine/base/text.h"
#include "engine/css/blank.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;

// A dimension's unit says more about it than its number does.
std::string exactAtom(const css::Tree& tree, uint32_t at) {
  return lowercase(tree[at].kind == kDimension ? '1' + tree.value(at) : tree.plainText(at));
}

std::string generalAtom(const css::Tree& tree, uint32_t at) {
  switch (tree[at].kind) {
    case kIdent:
      return tree.isDashed(at) ? "<dashed-ident>" : "<name>";
    case kFunction:
      return "<function>(";
    case kAtKeyword:
      return "@<rule>";
    case kHash:
      return "<hash>";
    case kString:
      return "<string>";
    case kUrl:
      return "<url>";
    case kNumber:
      return "<number>";
    case kPercentage:
      return "<percentage>";
    case kDimension:
      return "<dimension>";
    case kComment:
      return "<comment>";
    default:
      return std::string(tree.text(at));
  }
}

void markParts(const css::Tree& tree, const css::Item& item, std::vector<TokenAtoms>& atoms) {
  const uint32_t first = item.tokens.begin;
  if (item.hasBlock()) atoms[item.block] = {};
  if (item.ownTokens().empty()) return;
  const uint32_t last = item.ownTokens().end - 1;
  if (tree[last].kind == kSemicolon) atoms[last] = {};
  if (item.kind == css::ItemKind::kDeclaration) {
    atoms[first].part = Part::kProperty;
    if (!tree.isDashed(first)) atoms[first].general = "<property>";
    atoms[item.head.begin - 1] = {};
  }
  if (item.kind != css::ItemKind::kQualifiedRule) return;
  for (uint32_t at = first + 1; at <= last; ++at) {
    if (tree[at - 1].kind != kColon || (tree[at].kind != kIdent && tree[at].kind != kFunction))
      continue;
    const std::string& name = atoms[at].exact;
    const bool isDouble = at >= first + 2 && tree[at - 2].kind == kColon;
    const bool isLegacy = isOneOf(name, "before after first-line first-letter");
    atoms[at] = isDouble || isLegacy ? TokenAtoms{Part::kPseudoElement, name, "<pseudo-element>"}
                                     : TokenAtoms{Part::kPseudoClass, name, "<pseudo-class>"};
    atoms[at - 1] = {};
    if (isDouble) atoms[at - 2] = {};
  }
}

}  // namespace

std::vector<TokenAtoms> atomsOfTokens(const css::Tree& tree) {
  std::vector<TokenAtoms> atoms(tree.size());
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const bool isPlainSpace =
        tree.text(at) == " " || (at + 1 == tree.size() && tree.text(at) == "\n");
    if (isPlainSpace || (tree[at].isCloser() && tree.partner(at) != css::kNone)) continue;
    atoms[at] = {Part::kOther, exactAtom(tree, at), generalAtom(tree, at)};
  }
  for (const css::Item& item : tree.items()) markParts(tree, item, atoms);
  return atoms;
}

uint32_t itemOfToken(const css::Tree& tree, uint32_t token) {
  return css::itemAt(tree, tree.offset(token));
}

std::vector<std::vector<std::string>> atomsOfItems(const css::Tree& tree) {
  const std::vector<css::Item>& items = tree.items();
  std::vector<std::vector<std::string>> byItem(items.size() + 1);
  std::vector<TokenAtoms> tokens = atomsOfTokens(tree);
  for (uint32_t at = 0; at < tree.size(); ++at) {
    if (tokens[at].part == Part::kStructure) continue;
    std::vector<std::string>& atoms = byItem[itemOfToken(tree, at)];
    atoms.push_back(std::move(tokens[at].exact));
    atoms.push_back(std::move(tokens[at].general));
    if (tokens[at].part == Part::kProperty) atoms.emplace_back("<property>");
    if (tree[at].isEscaped) atoms.emplace_back(kEscapeAtom);
    if (hasUppercase(tree.text(at))) atoms.emplace_back(kUppercaseAtom);
  }
  for (size_t index = 0; index < items.size(); ++index) {
    if (isNestedRule(items[index])) byItem[index].emplace_back(kNestedAtom);
  }
  return byItem;
}

}  // namespace fuzzer
