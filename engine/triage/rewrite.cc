#include "engine/triage/rewrite.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "engine/base/text.h"
#include "engine/triage/atoms.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;
using Names = std::set<std::string>;

// What a stylesheet is made of, by the part that each word plays.
struct Vocabulary {
  Names rules;      // At-keywords, and <nested-rule>.
  Names selectors;  // Pseudo-classes, pseudo-elements and combinators.
  Names conditions;
  Names properties;
  Names functions;
  Names keywords;
  Names numbers;  // Their classes.
  Names marks;    // Comments, escapes, strings and punctuation in values.
  size_t declarations = 0;
};

std::string classOf(double number) {
  if (std::abs(number) >= 1e6) return "<huge>";
  if (number <= 0) return number < 0 ? "<negative>" : "<zero>";
  return number == std::floor(number) ? "<whole>" : "<fraction>";
}

// "border-color" for "-webkit-border-top-color": a minifier treats all sides alike.
std::string familyOf(std::string_view property) {
  constexpr std::array<std::string_view, 12> kSides = {
      "top", "right", "bottom", "left", "block", "inline", "start", "end", "x", "y", "min", "max"};
  if (property.starts_with("--")) return "--*";
  std::vector<std::string_view> words = split(property, "-");
  if (property.starts_with('-') && words.size() > 2) words.erase(words.begin(), words.begin() + 2);
  std::erase_if(words, [&](std::string_view word) { return std::ranges::count(kSides, word) > 0; });
  return words.empty() ? "inset" : join(words, "-");
}

void addValueToken(const css::Tree& tree, uint32_t at, const TokenAtoms& atoms, Vocabulary& words) {
  const css::Token& token = tree[at];
  if (token.isEscaped) words.marks.insert(kEscapeAtom);
  if (token.kind == kFunction) {
    words.functions.insert(tree.isDashed(at) ? "--*(" : atoms.exact);
  } else if (token.isNumeric()) {
    words.numbers.insert(classOf(tree.number(at)));
  } else if (token.kind == kIdent) {
    // The reducer's own names are that short.
    if (atoms.exact.size() > 1 && !tree.isDashed(at)) words.keywords.insert(atoms.exact);
  } else if (token.kind != kWhitespace && token.kind != kHash) {
    words.marks.insert(atoms.general);
  }
}

Vocabulary vocabularyOf(std::string_view source) {
  const css::Tree tree(source);
  const std::vector<TokenAtoms> atoms = atomsOfTokens(tree);
  Vocabulary words;
  for (const css::Item& item : tree.items()) {
    const bool isDeclaration = item.kind == css::ItemKind::kDeclaration;
    if (isDeclaration) ++words.declarations;
    if (item.kind == css::ItemKind::kQualifiedRule && item.parent != css::kNone &&
        tree.items()[item.parent].kind == css::ItemKind::kQualifiedRule) {
      words.rules.insert(kNestedAtom);
    }
    for (uint32_t at = item.tokens.begin; at < item.ownTokens().end; ++at) {
      const auto& [part, exact, general] = atoms[at];
      if (part == Part::kStructure) continue;
      if (part == Part::kProperty) {
        words.properties.insert(tree.isDashed(at) ? "--*" : exact);
      } else if (isDeclaration) {
        addValueToken(tree, at, atoms[at], words);
      } else if (tree[at].kind == kAtKeyword) {
        words.rules.insert(exact);
      } else if (item.kind == css::ItemKind::kAtRule) {
        const bool isLogic = exact == "not" || exact == "or" || exact == "and" || exact == ",";
        if (isLogic || tree[at].kind == kFunction) words.conditions.insert(exact);
      } else if (part != Part::kOther) {
        words.selectors.insert(part == Part::kPseudoClass && exact.ends_with('(') ? exact
                                                                                  : general);
      } else if (exact == "," || exact == "&" || exact == "[" || exact == "|") {
        words.selectors.insert(exact);
      }
    }
  }
  return words;
}

Names operator-(const Names& from, const Names& taken) {
  Names rest;
  std::ranges::set_difference(from, taken, std::inserter(rest, rest.end()));
  return rest;
}

Names familiesOf(const Names& properties) {
  Names families;
  for (const std::string& property : properties) families.insert(familyOf(property));
  return families;
}

// A minifier's code is divided by shorthand, and its bugs with it.
Names rootsOf(const Names& properties) {
  Names roots;
  for (const std::string& family : familiesOf(properties))
    roots.insert(family == "--*" ? family : std::string(split(family, "-").front()));
  return roots;
}

bool isMath(std::string_view function) {
  constexpr std::string_view kMath =
      " calc( min( max( clamp( round( mod( rem( abs( sign( hypot( pow( sqrt( exp( log( sin( cos( "
      "tan( asin( acos( atan( atan2( ";
  return contains(kMath, cat(' ', function, ' '));
}

// Where the edit was made, and the words that tell it from others there.
std::pair<std::string, Names> editOf(const Vocabulary& in, const Vocabulary& out, Charge charge) {
  Names folded = in.functions - out.functions;
  if (in.declarations <= 1 && !folded.empty() && std::ranges::all_of(folded, isMath)) {
    // Any function can give a result that does not fit, so that is about the result.
    if (charge == Charge::kWritesInvalid)
      return {"math", out.numbers.empty() ? out.keywords : out.numbers};
    if (folded.size() > 1) folded.erase("calc(");
    if (folded != Names{"calc("}) return {"math", folded};
  }
  std::erase_if(folded, isMath);
  if (in.declarations <= 1 && !folded.empty() && out.declarations > 0) return {"function", folded};
  if (!in.selectors.empty() || !in.conditions.empty() || in.rules.contains(kNestedAtom)) {
    Names words = in.rules;
    words.merge(Names(in.selectors));
    words.merge(Names(in.conditions));
    return {"rules", words};
  }
  Names words = in.rules;
  if (in.declarations > 1) {
    words.merge(rootsOf(in.properties));
    if (in.functions.contains("var(")) words.erase("--*");
    return {in.functions.contains("var(") ? "var" : "declarations", words};
  }
  if (in.numbers.contains("<huge>")) return {"number", {"<huge>"}};
  if (in.marks.contains(kEscapeAtom) || in.marks.contains("<comment>"))
    return {"spelling", in.marks};
  std::ranges::copy_if(in.functions, std::inserter(words, words.end()), std::not_fn(isMath));
  if (words == in.rules) words.merge(rootsOf(in.properties));
  return {"value", words};
}

// The atoms of the last item that has one of these words, and any others of them as its context.
Clues cluesOf(std::string_view source, const std::string& place, const Names& words) {
  const css::Tree tree(source);
  const std::vector<TokenAtoms> atoms = atomsOfTokens(tree);
  const bool isAboutProperties = place == "declarations" || place == "var" || place == "value";
  Clues clues;
  uint32_t anchorItem = css::kNone;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const auto& [part, exact, general] = atoms[at];
    std::string clue;
    if (words.contains(exact) || (tree[at].kind == kFunction && !tree.isDashed(at)) ||
        (part == Part::kProperty && isAboutProperties && !tree.isDashed(at))) {
      clue = exact;
    } else if (words.contains(general) || (tree[at].isNumeric() && place == "number")) {
      clue = place == "number" ? exact : general;
    } else if (tree[at].isEscaped) {
      clue = kEscapeAtom;
    }
    if (clue.empty()) continue;
    if (std::exchange(anchorItem, itemOfToken(tree, at)) != anchorItem)
      std::ranges::move(std::exchange(clues.anchor, {}), std::back_inserter(clues.context));
    clues.anchor.push_back(std::move(clue));
  }
  return clues;
}

}  // namespace

Rewrite describeRewrite(std::string_view reduced, const Objection& objection) {
  const std::string& output = *objection.result.output;
  const auto [place, words] = editOf(vocabularyOf(reduced), vocabularyOf(output), objection.charge);
  const bool isInvalid = objection.charge == Charge::kWritesInvalid;
  return {cat(place, ' ', join(words, " ")),
          cat(isInvalid ? "writes invalid CSS for " : "changes the meaning of ",
              abridged(trim(reduced), 120)),
          cluesOf(reduced, place, words)};
}

}  // namespace fuzzer
