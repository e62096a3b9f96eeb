// Which pseudo-classes and pseudo-elements a hidden document can show, and stand-ins for the rest.
#pragma once

#include <optional>
#include <string>

#include "engine/css/tree.h"

namespace fuzzer::meaning::browser {

// Attributes that stand for a state start with this: `:hover` becomes `[data-is-hover]`.
inline constexpr std::string_view kStatePrefix = "data-is-";
// Elements that stand for a pseudo-element start with this: `a::cue` becomes `a>pseudo-cue`.
inline constexpr std::string_view kPseudoPrefix = "pseudo-";

struct Pseudo {
  enum class Kind : uint8_t {
    kStructural,  // It depends on the document alone.
    kState,
    kElement,  // getComputedStyle can read it.
    kHiddenElement,
  };

  Kind kind{};
  std::string name;    // In lower case, and the standard one for an alias.
  uint32_t token = 0;  // Its name.
  uint32_t end = 0;    // The token after it.
  css::Range arguments;
  std::string standIn;  // The attribute or tag; for kElement, what getComputedStyle takes.
};

// The pseudo-class or pseudo-element whose first colon is this token, if there is one.
std::optional<Pseudo> pseudoAt(const css::Tree& tree, uint32_t colon, uint32_t end);

}  // namespace fuzzer::meaning::browser
