// A test of a media or container feature, such as `(400px < width <= 50em)`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::meaning::browser {

struct FeatureQuery {
  // The feature may be below, at or above a value for the test to pass.
  struct Bound {
    bool allowsLess = false;
    bool allowsEqual = false;
    bool allowsMore = false;
    std::optional<double> number;  // In px or dppx.
    std::string keyword;           // With neither, it takes a browser to work the value out.
  };

  // `bracket` opens the test. An em is `fontSize` pixels.
  static std::optional<FeatureQuery> read(const css::Tree& tree, uint32_t bracket, double fontSize);

  bool isPlain() const;
  // `value` is a keyword or a number.
  bool passes(const std::string& value) const;

  std::string feature;  // Without `min-` or `max-`.
  std::vector<Bound> bounds;
};

}  // namespace fuzzer::meaning::browser
