// The matcher's declarations, and the types that specs define in prose.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/referee/matcher.h"
#include "engine/referee/microsyntax.h"

namespace fuzzer::referee {
namespace {

using enum css::TokenKind;

// Outside custom properties, a {} block must be the whole value.
bool mixesInBlock(const Terms& terms, Range value) {
  for (Position at = value.begin; at < value.end; at = terms[at].next) {
    if (terms[at].kind == kOpenCurly) return at != value.begin || terms[at].next != value.end;
  }
  return false;
}

}  // namespace

Position Matcher::endOfValue(Position at) const {
  while (at < context_.range.end && terms_[at].kind != kSemicolon && !terms_[at].isDelim('!')) {
    at = terms_[at].next;
  }
  return at;
}

void Matcher::matchDeclaration(const Node& node, Position at) {
  const Definition& definition = grammar_.definition(node);
  const Term& name = terms_[at];
  if (name.kind != kIdent || !equalsIgnoringCase(name.name, definition.declaredName())) return;
  if (name.next == context_.range.end || terms_[name.next].kind != kColon) return;
  if (at == start_) trace_.declared = &definition;
  const Position begin = terms_[name.next].next;
  const Range value{begin, endOfValue(begin)};
  trace_.furthest = std::max(trace_.furthest, begin);

  // Several lists name the common properties, so the answer is kept under the property's syntax.
  std::optional<uint32_t> matches = recall(definition.syntax, at);
  if (!matches) {
    const Context outer = context_;
    context_.range = value;
    context_.declaration = &node;
    if (definition.isProperty()) {
      matches = !value.empty() && !mixesInBlock(terms_, value) &&
                matchesToEnd(rulebook_.landmarks().declaredValue, begin);
    } else {
      const size_t set = ends_.size();
      matchDefinition(node, definition.syntax, begin);
      matches = ends_.size() > set && ends_.back() == value.end;
      ends_.resize(set);
    }
    context_ = outer;
    remember(definition.syntax, at, *matches);
  }
  if (*matches == 0) return;
  accept(value.end);
  if (!definition.entry->urls.empty()) {
    cite(definition, definition.entry->notability.value_or(grammar::kUnitWeight));
  }
}

// The substitution functions in `range` that are in no other; nothing if one is malformed.
std::optional<size_t> Matcher::countSubstitutions(Range range) {
  const Landmarks& landmarks = rulebook_.landmarks();
  size_t count = 0;
  for (Position at = range.begin; at < range.end;) {
    spend(1);
    const Position furthest = trace_.furthest;
    const bool isCall =
        terms_[at].kind == kFunction && matchesOneTerm(landmarks.substitutionCall, at);
    trace_.furthest = furthest;
    if (isCall && !matchesOneTerm(landmarks.substitutionFunction, at)) return std::nullopt;
    count += isCall ? 1 : 0;
    at = isCall ? terms_[at].next : terms_.step(at);
  }
  return count;
}

void Matcher::matchPrimitive(const Traits& traits, Position at) {
  const Position limit = context_.range.end;
  if (at == limit) return;
  const css::Tree& tree = terms_.tree();
  const Term& term = terms_[at];
  switch (traits.primitive) {
    case Primitive::kNone:
    case Primitive::kToken:
      if (term.kind == traits.token) accept(term.next);
      break;
    case Primitive::kDashedIdent:
      if (term.kind == kIdent && term.name.starts_with("--")) accept(term.next);
      break;
    case Primitive::kHexColor:
      if (term.kind == kHash && css::isHexColor(term.name)) accept(term.next);
      break;
    case Primitive::kZero:
      if (term.kind == kNumber && tree.number(at) == 0) accept(term.next);
      break;
    case Primitive::kUnicodeRange: {
      Position end = at;
      while (end < limit && terms_[end].kind != kComma) end = terms_[end].next;
      if (isUnicodeRange(tree.text(tree.trimmed({at, end})))) accept(end);
      break;
    }
    case Primitive::kAnPlusB: {
      Position end = at;
      while (end < limit && !tree.is(end, kIdent, "of")) end = terms_[end].next;
      if (css::readAnPlusB(tree, {at, end})) accept(end);
      break;
    }
    case Primitive::kAnyValue:
      accept(limit);
      break;
    case Primitive::kForgivenItems:
      if (isForgiving_) accept(limit);
      break;
    case Primitive::kDeclarationValue:
    case Primitive::kSubstitutedValue: {
      const Range value{at, endOfValue(at)};
      const size_t least = traits.primitive == Primitive::kSubstitutedValue ? 1 : 0;
      const auto count = countSubstitutions(value);
      if (!value.empty() && count && *count >= least) accept(value.end);
      break;
    }
    case Primitive::kSum:
    case Primitive::kNumberSum:
    case Primitive::kLengthSum:
      matchSum(traits.primitive, at);
      break;
  }
}

}  // namespace fuzzer::referee
