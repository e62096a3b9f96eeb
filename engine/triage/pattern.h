// Generalising a reduced case: which of its tokens does the failure depend on?
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer {

// What to look for in a raw case to guess that it holds a known bug.
struct Clues {
  std::vector<std::string> anchor;   // Atoms that one rule or declaration has: where the bug is.
  std::vector<std::string> context;  // Atoms that are somewhere in the case.

  auto fields() { return std::tie(anchor, context); }
  bool operator==(const Clues&) const = default;

  // For when a later item turns out to have a clue.
  void moveAnchorToContext();
  // The indices into `atoms`, from atomsOfItems, that have the anchor. None if the context is
  // missing.
  std::vector<uint32_t> find(const std::vector<std::vector<std::string>>& atoms) const;
};

struct Pattern {
  std::string text;  // With placeholders, such as `@container <name>,<name>{}`.
  // Sorted, and the same for the same bug in another property, rule or spelling.
  std::vector<std::string> atoms;
  Clues clues;
};

struct Trial {
  // Whether a text may stand as an example: it is valid.
  std::function<bool(std::string_view)> isFair;
  // Whether the tool fails on it.
  std::function<bool(std::string_view)> fails;
  // Whether it does so with the case's own message. A strict tool refuses any invalid text, so on
  // such a text only this says anything.
  std::function<bool(std::string_view)> failsAlike;
};

// Refills each token in turn. One that most fair refills leave failing becomes a placeholder, and
// so does one that only validity keeps there.
Pattern generalize(std::string_view reduced, const Trial& trial);

}  // namespace fuzzer
