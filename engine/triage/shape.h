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

// Whether all of `text` matches, where `*` stands for any text.
bool matchesGlob(std::string_view glob, std::string_view text);

}  // namespace fuzzer
