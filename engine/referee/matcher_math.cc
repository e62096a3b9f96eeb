// The matcher's numeric values. The grammar gives the arguments of each math function; sums and
// products are read here, since they have types.
#include <algorithm>
#include <numbers>
#include <utility>

#include "engine/base/text.h"
#include "engine/referee/matcher.h"

namespace fuzzer::referee {
namespace {

using grammar::MathFunction;
using enum css::TokenKind;

// Bounds are in the canonical unit. Only those of angles are ever other than 0 or infinite.
double inCanonicalUnit(double value, std::string_view unit) {
  if (equalsIgnoringCase(unit, "turn")) return value * 360;
  if (equalsIgnoringCase(unit, "grad")) return value * 360 / 400;
  return equalsIgnoringCase(unit, "rad") ? value * 180 / std::numbers::pi : value;
}

}  // namespace

bool Matcher::matchesNumeric(const Node& node, Position at) {
  if (terms_[at].kind != kFunction) return matchesNumericToken(node, at);
  if (!node.allowsMath) return false;
  const Position furthest = trace_.furthest;
  const auto type = typeOfOperand(at);
  if (!type) return false;
  // The range does not apply: the result of a math function is clamped.
  if (type->suits(rulebook_.typeOf(node.target), node.allowsPercentage)) return true;
  trace_.furthest = furthest;
  complain({{at, terms_[at].next}, "has the wrong type", grammar_.find("calc-sum")});
  return false;
}

bool Matcher::matchesNumericToken(const Node& node, Position at) {
  const Term& term = terms_[at];
  const css::Tree& tree = terms_.tree();
  bool hasType = false;
  if (term.kind == kPercentage) {
    hasType = node.allowsPercentage || node.target == rulebook_.percentage();
  } else if (term.kind == kDimension) {
    hasType = rulebook_.quantityOfUnit(term.name) == node.target;
  } else if (term.kind == kNumber && node.target == rulebook_.length()) {
    hasType = tree.number(at) == 0;
  } else if (term.kind == kNumber) {
    hasType = rulebook_.typeOf(node.target).isNumber() &&
              (tree[at].isInteger || node.target != rulebook_.integer());
  }
  if (!hasType || (node.min == -grammar::kInfinity && node.max == grammar::kInfinity)) {
    return hasType;
  }
  const double value = inCanonicalUnit(tree.number(at), term.name);
  if (value >= node.min && value <= node.max) return true;
  complain({{at, term.next}, "is out of range"});
  return false;
}

void Matcher::matchSum(Primitive primitive, Position at) {
  const auto sum = readSum(at);
  if (!sum) return;
  bool suits = primitive != Primitive::kNumberSum || sum->type.isNumber();
  if (primitive == Primitive::kLengthSum) {
    suits = sum->type.suits(rulebook_.typeOf(rulebook_.length()), true);
  } else if (suits && context_.operands != nullptr) {
    std::optional<NumericType>& operands = *context_.operands;
    const auto joint = operands ? operands->plus(sum->type) : sum->type;
    suits = joint.has_value();
    if (suits) operands = joint;
  }
  if (suits) {
    accept(sum->end);
  } else {
    complain({{at, sum->end}, "has the wrong type", grammar_.find("calc-sum")});
  }
}

std::optional<Matcher::Typed> Matcher::readSum(Position at) {
  std::optional<Typed> sum = readProduct(at);
  while (sum && sum->end < context_.range.end) {
    const Term& sign = terms_[sum->end];
    if (!sign.isDelim('+') && !sign.isDelim('-')) break;
    if (!sign.followsSpace || !terms_[sign.next].followsSpace) {
      complain(
          {{sum->end, sign.next}, "needs whitespace on both sides", grammar_.find("calc-sum")});
      return std::nullopt;
    }
    const auto addend = readProduct(sign.next);
    if (!addend) return std::nullopt;
    const auto type = sum->type.plus(addend->type);
    if (!type) {
      complain({{at, addend->end}, "adds values of different types", grammar_.find("calc-sum")});
      return std::nullopt;
    }
    sum = {*type, addend->end};
  }
  return sum;
}

std::optional<Matcher::Typed> Matcher::readProduct(Position at) {
  std::optional<NumericType> type = typeOfOperand(at);
  while (type) {
    const Position end = terms_[at].next;
    const Term& sign = terms_[end];
    if (end == context_.range.end || (!sign.isDelim('*') && !sign.isDelim('/'))) {
      return Typed{*type, end};
    }
    at = sign.next;
    const auto factor = typeOfOperand(at);
    if (!factor) break;
    type = type->times(sign.isDelim('/') ? factor->inverse() : *factor);
  }
  return std::nullopt;
}

std::optional<NumericType> Matcher::typeOfOperand(Position at) {
  spend(1);
  trace_.furthest = std::max(trace_.furthest, at);
  if (at == context_.range.end) return std::nullopt;
  const Term& term = terms_[at];
  if (term.kind == kNumber) return NumericType();
  if (term.kind == kPercentage) return NumericType::percentage();
  if (term.kind == kDimension) {
    const auto quantity = rulebook_.quantityOfUnit(term.name);
    return quantity ? std::optional(rulebook_.typeOf(*quantity)) : std::nullopt;
  }
  if (term.kind == kOpenParen) {
    const Context outer = context_;
    context_.range = terms_.inside(at);
    descend();
    const auto sum = readSum(context_.range.begin);
    const bool isWhole = sum && sum->end == context_.range.end;
    context_ = outer;
    return isWhole ? std::optional(sum->type) : std::nullopt;
  }
  if (const Definition* binder = context_.binder; binder && matchesOneTerm(binder->binds, at)) {
    return rulebook_.typeOf(binder->boundAs);
  }
  if (term.kind == kFunction) return typeOfCall(at);
  if (matchesOneTerm(rulebook_.landmarks().calcKeyword, at)) return NumericType();
  return std::nullopt;
}

std::optional<NumericType> Matcher::typeOfCall(Position at) {
  for (const MathFunction& function : grammar_.mathFunctions()) {
    if (!rulebook_.opening(function.call).admits(terms_[at])) continue;
    std::optional<uint32_t> known = recall(function.call, at);
    if (!known) {
      const auto type = typeOfCall(function, at);
      if (type) types_.push_back(*type);
      known = type ? static_cast<uint32_t>(types_.size()) : 0;
      remember(function.call, at, *known);
    }
    if (*known != 0) return types_[*known - 1];
  }
  return std::nullopt;
}

std::optional<NumericType> Matcher::typeOfCall(const MathFunction& function, Position at) {
  const Position furthest = trace_.furthest;
  std::optional<NumericType> operands;
  auto* const outer = std::exchange(context_.operands, &operands);
  const bool matches = matchesOneTerm(function.call, at);
  context_.operands = outer;
  if (!matches) return std::nullopt;
  const NumericType argument = operands.value_or(NumericType());
  const bool isFree =
      function.argument == MathFunction::kSame || function.argument == MathFunction::kAny;
  // A function of an angle takes a number too, as radians.
  if (!isFree && !argument.isNumber() &&
      !argument.suits(rulebook_.typeOf(function.argument), false)) {
    trace_.furthest = furthest;
    complain({{at, terms_[at].next},
              "has an argument of the wrong type",
              &grammar_.definition(nodes_[function.call])});
    return std::nullopt;
  }
  if (function.result == MathFunction::kSame) return argument;
  return rulebook_.typeOf(function.result).resultFor(argument);
}

}  // namespace fuzzer::referee
