// Shapes: patterns over the tokens of one rule's prelude or one declaration. docs/formats.md has
// their notation.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer {

struct Shape {
  std::vector<std::string> has;    // At least one of these patterns matches,
  std::vector<std::string> lacks;  // and none of these,
  std::string inside;              // in an item below the at-rule of this name, if there is one.

  auto fields() { return std::tie(has, lacks, inside); }

  // The items that have the shape, in order.
  std::vector<uint32_t> find(const css::Tree& tree) const;
};

// What becomes of the block of a rule that is blanked: it stays under a plain selector, or goes
// too.
enum class Blocks : uint8_t { kKept, kDropped };

// The source with spaces in place of these items, so that all else keeps its offset. The index past
// the last item stands for the comments at the end.
std::string blankItems(const css::Tree& tree, const std::vector<uint32_t>& items, Blocks blocks);

// Whether all of `text` matches, where `*` stands for any text.
bool matchesGlob(std::string_view glob, std::string_view text);

}  // namespace fuzzer
