#include "engine/meaning/browser/chain.h"

#include "engine/base/text.h"

namespace fuzzer::meaning::browser {
namespace {

template <class Value>
bool adopt(Value& own, const Value& other) {
  if (own == Value{}) own = other;
  return other == Value{} || own == other;
}

bool absorb(Step& own, const Step& other) {
  own.classes.insert(other.classes.begin(), other.classes.end());
  own.relatives.insert(own.relatives.end(), other.relatives.begin(), other.relatives.end());
  own.hasLikeSiblings |= other.hasLikeSiblings;
  own.isEmpty |= other.isEmpty;
  for (const auto& [name, value] : other.attributes) {
    if (!adopt(own.attributes[name], value)) return false;
  }
  return adopt(own.tag, other.tag) && adopt(own.space, other.space) &&
         adopt(own.position, other.position) && adopt(own.positionFromEnd, other.positionFromEnd) &&
         adopt(own.pseudoElement, other.pseudoElement);
}

}  // namespace

std::string keyOf(const Chain& chain) {
  std::string key;
  for (const Step& step : chain) {
    key += cat('\n', step.combinator, step.space.value_or("*"), '|', step.tag, '.',
               join(step.classes, "."), ':', step.position, ':', step.positionFromEnd,
               step.hasLikeSiblings, step.isEmpty, step.pseudoElement);
    for (const auto& [name, value] : step.attributes) key += cat('[', name, '=', value, ']');
    for (const Chain& relative : step.relatives) key += cat('(', keyOf(relative), ')');
  }
  return key;
}

std::optional<Chain> overlap(const Chain& a, const Chain& b) {
  Step subject = a.back();
  if (!absorb(subject, b.back())) return {};
  const Chain restOfA(a.begin(), a.end() - 1);
  const Chain restOfB(b.begin(), b.end() - 1);
  const char fromA = a.back().combinator;
  const char fromB = b.back().combinator;
  const auto isSibling = [](char combinator) { return combinator == '+' || combinator == '~'; };
  Chain chain;
  if (restOfA.empty() || restOfB.empty()) {
    chain = restOfA.empty() ? restOfB : restOfA;
    if (restOfA.empty() && (!restOfB.empty() || fromA == ' ')) subject.combinator = fromB;
  } else if (auto both = fromA == fromB ? overlap(restOfA, restOfB) : std::nullopt) {
    chain = std::move(*both);
  } else if (fromA == ' ' || (fromA == '>' && isSibling(fromB)) || (fromA == '~' && fromB == '+')) {
    chain = joined(restOfA, restOfB);
    chain[restOfA.size()].combinator = fromA;
    subject.combinator = fromB;
  } else if (fromA != fromB) {
    return overlap(b, a);
  } else {
    return {};
  }
  chain.push_back(std::move(subject));
  return chain;
}

Chain joined(Chain outer, const Chain& inner) {
  outer.insert(outer.end(), inner.begin(), inner.end());
  return outer;
}

}  // namespace fuzzer::meaning::browser
