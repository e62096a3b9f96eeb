#include "engine/referee/registration.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "engine/base/text.h"

namespace fuzzer::referee {
namespace {

using enum css::TokenKind;

constexpr auto kElementRelativeUnits = std::to_array<std::string_view>(
    {"em", "rem", "ex", "rex", "cap", "rcap", "ch", "rch", "ic", "ric", "lh", "rlh", "cqw", "cqh",
     "cqi", "cqb", "cqmin", "cqmax"});

bool matches(Matcher& matcher, NodeId id, Range range) {
  return matcher.attempt(id, range) == Outcome::kMatch;
}

// The first term whose value depends on an element. Without a type, units mean nothing.
std::optional<Position> findDependence(const Rulebook& rulebook, const Terms& terms,
                                       Matcher& matcher, Range value, bool isTyped) {
  for (Position at = value.begin; at < value.end; at = terms.step(at)) {
    const Term& term = terms[at];
    const auto isUnit = [&](std::string_view unit) { return equalsIgnoringCase(unit, term.name); };
    if (term.kind == kDimension && isTyped && std::ranges::any_of(kElementRelativeUnits, isUnit)) {
      return at;
    }
    if (term.kind == kFunction &&
        matches(matcher, rulebook.landmarks().elementDependentCall, {at, term.next})) {
      return at;
    }
  }
  return std::nullopt;
}

// Whether the value is this keyword, once or in the list that the multiplier asks for.
bool repeatsKeyword(const Terms& terms, Range value, std::string_view keyword,
                    const Term& multiplier) {
  for (Position at = value.begin; at < value.end;) {
    if (terms[at].kind != kIdent || terms[at].name != keyword) return false;
    at = terms[at].next;
    if (at == value.end) return true;
    if (multiplier.isDelim('#') && terms[at].kind == kComma) {
      at = terms[at].next;
    } else if (!multiplier.isDelim('+')) {
      return false;
    }
  }
  return false;
}

// `syntax` is well formed, and not universal.
bool suitsSyntax(const Rulebook& rulebook, const Terms& terms, Matcher& matcher, Range value,
                 const Terms& syntax) {
  // A part that is repeated would cost another pass over the value.
  std::set<std::tuple<std::string_view, bool, std::string_view>> tried;
  for (Position at = syntax.from(0); at < syntax.tree().size(); at = syntax[at].next) {
    if (syntax[at].kind != kIdent) continue;
    const Term& after = syntax[syntax[at].next];
    const bool isType = after.isDelim('>');
    const Term& multiplier = isType ? syntax[after.next] : after;
    if (!tried.emplace(syntax[at].name, isType, multiplier.name).second) continue;
    if (!isType) {
      if (repeatsKeyword(terms, value, syntax[at].name, multiplier)) return true;
      continue;
    }
    const auto type = std::ranges::find(rulebook.syntaxTypes(), syntax[at].name, &SyntaxType::name);
    if (type == rulebook.syntaxTypes().end()) return false;
    NodeId id = type->one;
    if (multiplier.isDelim('+')) id = type->spaced;
    if (multiplier.isDelim('#')) id = type->listed;
    if (matches(matcher, id, value)) return true;
  }
  return false;
}

}  // namespace

std::optional<Complaint> checkRegistration(const Rulebook& rulebook, const Terms& terms,
                                           Matcher& matcher, Position syntax,
                                           std::optional<Range> initialValue) {
  const Definition* const rule = rulebook.grammar().find("@property");
  const Range string{syntax, terms[syntax].next};
  const css::Tree syntaxTree(terms[syntax].name);
  const Terms syntaxTerms(syntaxTree);
  const Range all = syntaxTerms.of(syntaxTree.all());
  Matcher syntaxMatcher(rulebook, syntaxTerms);
  if (!matches(syntaxMatcher, rulebook.landmarks().registeredSyntax, all)) {
    return Complaint{string, "is not a syntax", rule};
  }
  const bool isTyped = !syntaxTerms[all.begin].isDelim('*');
  if (!initialValue || initialValue->empty()) {
    return isTyped ? std::optional(Complaint{string, "needs an initial value", rule})
                   : std::nullopt;
  }
  const Range value = *initialValue;
  if (matches(matcher, rulebook.landmarks().cssWideKeyword, value)) {
    return Complaint{value, "may not be an initial value", rule};
  }
  if (const auto at = findDependence(rulebook, terms, matcher, value, isTyped)) {
    return Complaint{{*at, terms[*at].next}, "is not computationally independent", rule};
  }
  if (isTyped && !suitsSyntax(rulebook, terms, matcher, value, syntaxTerms)) {
    return Complaint{value, "does not match the registered syntax", rule};
  }
  return std::nullopt;
}

}  // namespace fuzzer::referee
