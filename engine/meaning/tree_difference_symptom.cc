#include "engine/meaning/tree_difference_symptom.h"

#include "engine/base/text.h"
#include "engine/meaning/tree_difference_words.h"

namespace fuzzer::meaning {
namespace {

using enum css::TokenKind;

std::string_view textOf(const Side& side) {
  return side.atom() != nullptr ? side.tree.text(side.atom()->tokens) : "";
}

std::string_view nounAt(const Side& side) {
  if (side.atom()->notation == Notation::kAnPlusB) return "An+B";
  if (side.atom()->notation == Notation::kUnicodeRange) return "a unicode range";
  return nounOf(side.tree, side.token());
}

bool isSign(std::string_view text) { return text == "+" || text == "-"; }

bool areSame(const Atom* a, const Atom* b) {
  return a == nullptr || b == nullptr ? a == b : isSameToken(*a, *b);
}

std::string changeOf(const Side& input, const Side& output) {
  const Atom* before = input.atom();
  const Atom* after = output.atom();
  if (before == nullptr) return cat("adds ", nounAt(output));
  if (after == nullptr) return cat("drops ", nounAt(input));
  const std::string_view was = textOf(input);
  const std::string_view is = textOf(output);
  if (isSameToken(*before, *after)) {
    if (before->isSpaced == after->isSpaced) return "changes whether a number is an integer";
    if (isSign(was)) return cat(after->isSpaced ? "adds" : "drops", " the spaces around a sign");
    return cat(after->isSpaced ? "adds" : "drops", " a space that counts");
  }
  const bool isEscaped = contains(was, "\\");
  if (before->kind == after->kind && before->name != after->name &&
      equalsIgnoringCase(before->name, after->name)) {
    return cat("changes the case of ", isEscaped ? "an escaped name" : nounAt(input));
  }
  if (before->notation != Notation::kNone || before->kind == kString || before->kind == kUrl) {
    return cat("rewrites ", nounAt(input));
  }
  if (isEscaped) return "breaks an escape";
  if (was.size() > is.size() && equalsIgnoringCase(was.substr(0, is.size()), is)) {
    if (isSign(is) && input.tree[input.token()].isNumeric()) return "splits a sign from its number";
    if (before->kind == kFunction && was.size() == is.size() + 1) {
      return "splits a function's name from its bracket";
    }
    return cat("splits ", nounAt(input));
  }
  if (is.size() > was.size() && equalsIgnoringCase(is.substr(0, was.size()), was)) {
    return cat("joins ", isSign(was) ? "a sign" : nounAt(input), " to what follows");
  }
  if (areSame(input.atom(1), after)) return cat("drops ", nounAt(input));
  if (areSame(before, output.atom(1))) return cat("adds ", nounAt(output));
  return cat("rewrites ", nounAt(input));
}

}  // namespace

std::string symptomOf(const Side& input, const Side& output) {
  return cat(changeOf(input, output), " in ", placeOf(input.tree, input.item, input.token()));
}

}  // namespace fuzzer::meaning
