#include "engine/triage/vocabulary.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/meaning/normal_words.h"
#include "engine/triage/atoms.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;
using css::ItemKind;

std::string classOf(double number) {
  if (std::abs(number) >= 1e6) return "<huge>";
  if (number <= 0) return number < 0 ? "<negative>" : "<zero>";
  return number == std::floor(number) ? "<whole>" : "<fraction>";
}

// The reducer's own names are one letter long.
bool isKeyword(const css::Tree& tree, uint32_t at) {
  return tree[at].kind == kIdent && tree.text(at).size() > 1 && !tree.isDashed(at) &&
         !tree[at].isEscaped;
}

void addValueToken(const css::Tree& tree, uint32_t at, const TokenAtoms& atoms, Vocabulary& words) {
  const css::Token& token = tree[at];
  if (token.kind == kFunction) {
    words.functions.insert(tree.isDashed(at) ? "--*(" : atoms.exact);
  } else if (token.isNumeric()) {
    words.numbers.insert(classOf(tree.number(at)));
  } else if (isKeyword(tree, at)) {
    words.keywords.insert(atoms.exact);
  } else if (token.kind == kHash) {
    if (atoms.exact.size() % 4 == 1) words.marks.insert("<alpha>");
  } else if (token.kind != kWhitespace && token.kind != kIdent) {
    words.marks.insert(atoms.general);
  }
}

void addPreludeToken(const css::Tree& tree, uint32_t at, const std::string& exact,
                     Vocabulary& words) {
  if (tree[at].kind == kFunction) {
    const std::string name = tree.isDashed(at) ? "--*" : exact.substr(0, exact.size() - 1);
    words.conditions.insert(isMath(exact) ? "<math>" : name);
  } else if (isKeyword(tree, at)) {
    words.conditions.insert(exact.starts_with("min-") || exact.starts_with("max-") ? exact.substr(4)
                                                                                   : exact);
  } else if (exact == "<" || exact == ">" || exact == "=") {
    words.conditions.insert("<operator>");
  } else if (exact == "," || exact == "/" || exact == "*") {
    words.conditions.insert(exact);
  }
}

void addSelectorToken(const css::Tree& tree, uint32_t at, const TokenAtoms& atoms,
                      Vocabulary& words) {
  const auto& [part, exact, general] = atoms;
  if (part != Part::kOther) {
    // Those that one routine parses.
    const bool isNth = exact.starts_with("nth-") && !exact.ends_with("col(");
    const std::string name =
        isNth ? "nth-(" : replaceAll(replaceAll(exact, "-last-", "-"), "where(", "is(");
    words.pseudos.insert(name);
    if (exact.starts_with('-')) words.selectors.insert("<prefix>");
    words.selectors.insert(part == Part::kPseudoClass && exact.ends_with('(') ? name : general);
  } else if (tree[at].kind == kComma || tree[at].kind == kOpenSquare ||
             (tree[at].kind == kDelim && exact != ".")) {
    words.selectors.insert(exact);
  }
}

Vocabulary::Oddity oddityOf(const css::Tree& tree) {
  const auto first = [&](auto has) {
    return std::ranges::find_if(tree.tokens(), has) - tree.tokens().begin();
  };
  if (const uint32_t at =
          first([](const css::Token& each) { return each.kind == kCdo || each.kind == kCdc; });
      at < tree.size())
    return {"an HTML comment marker", "", std::string(tree.text(at))};
  // Parsers that also read Less and Sass look for comments in them.
  const std::vector<uint32_t> words = [&] {
    std::vector<uint32_t> all;
    for (uint32_t at = 0; at < tree.size(); ++at) {
      if (tree[at].kind != kWhitespace) all.push_back(at);
    }
    return all;
  }();
  const auto opensComment = [&](uint32_t a, uint32_t b) {
    return tree.isDelim(a, '/') && contains("/*", tree.text(b).substr(0, 1));
  };
  if (std::ranges::adjacent_find(words, opensComment) != words.end())
    return {"a slash before a slash or a star", "", "/"};
  if (first([&](const css::Token& each) {
        return each.kind == kAtKeyword &&
               hasUppercase(tree.source().substr(each.begin, each.end - each.begin));
      }) < tree.size())
    return {"an at-keyword in capitals", "", kUppercaseAtom};
  const auto placeOf = [&](uint32_t at) {
    const uint32_t item = itemOfToken(tree, at);
    const ItemKind kind =
        item < tree.items().size() ? tree.items()[item].kind : ItemKind::kQualifiedRule;
    if (kind == ItemKind::kDeclaration) return "a value";
    return kind == ItemKind::kAtRule ? "a prelude" : "a selector";
  };
  if (const uint32_t at = first([](const css::Token& each) { return each.isEscaped; });
      at < tree.size()) {
    const std::string_view text = tree.text(at);
    const size_t escaped = text.find('\\') + 1;
    const bool isHex = escaped > 0 && escaped < text.size() && isHexDigit(text[escaped]);
    return {isHex ? "a hex escape" : "an escaped character", placeOf(at), kEscapeAtom};
  }
  if (const uint32_t at = first([](const css::Token& each) { return each.kind == kComment; });
      at < tree.size())
    return {"a comment", placeOf(at), "<comment>"};
  return {};
}

}  // namespace

Names operator-(const Names& from, const Names& taken) {
  Names rest;
  std::ranges::set_difference(from, taken, std::inserter(rest, rest.end()));
  return rest;
}

Names operator+(Names first, const Names& second) {
  first.insert(second.begin(), second.end());
  return first;
}

bool isMath(std::string_view function) {
  function.remove_suffix(1);
  // A tool folds these like math, though their arguments are not all sums.
  return meaning::isMathFunction(function) ||
         isOneOf(function, "progress calc-mix random sibling-count sibling-index");
}

Vocabulary::Vocabulary(std::string_view source) {
  const css::Tree tree(source);
  const std::vector<TokenAtoms> atoms = atomsOfTokens(tree);
  oddity = oddityOf(tree);
  for (const css::Item& item : tree.items()) {
    if (item.isImportant) marks.insert("!important");
    if (isNestedRule(item) && tree.items()[item.parent].kind == ItemKind::kQualifiedRule)
      rules.insert(kNestedAtom);
    for (uint32_t at = item.tokens.begin; at < item.ownTokens().end; ++at) {
      const std::string& exact = atoms[at].exact;
      if (atoms[at].part == Part::kStructure) continue;
      if (atoms[at].part == Part::kProperty) {
        properties.insert(declared.emplace_back(tree.isDashed(at) ? "--*" : exact));
        hasVendorPrefix |= exact.starts_with('-') && !tree.isDashed(at);
      } else if (item.kind == ItemKind::kDeclaration) {
        addValueToken(tree, at, atoms[at], *this);
      } else if (tree[at].kind == kAtKeyword) {
        rules.insert(replaceAll(exact, "-webkit-", ""));
      } else if (item.kind == ItemKind::kAtRule) {
        addPreludeToken(tree, at, exact, *this);
      } else {
        addSelectorToken(tree, at, atoms[at], *this);
      }
    }
  }
}

}  // namespace fuzzer
