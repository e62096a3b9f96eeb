// The An+B notation, https://drafts.csswg.org/css-syntax-3/#anb-microsyntax
#pragma once

#include <optional>

#include "engine/css/tree.h"

namespace fuzzer::css {

// Whole numbers, but as large as the source makes them.
struct AnPlusB {
  double step = 0;
  double offset = 0;

  bool operator==(const AnPlusB&) const = default;
};

// Nothing unless all of `range`, but for the whitespace and comments around it, is An+B.
std::optional<AnPlusB> readAnPlusB(const Tree& tree, Range range);

}  // namespace fuzzer::css
