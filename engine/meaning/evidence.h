#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace fuzzer {

// How two stylesheets differ, for a person to check. Parts that do not apply are empty.
struct Evidence {
  std::string reason;     // One sentence that stands alone.
  std::string element;    // An element of `document`, with its pseudo-element; or an at-rule.
  std::string property;   // Or descriptor.
  std::string before;     // The first stylesheet's value or text,
  std::string after;      // and the second's.
  std::string condition;  // What must hold for it to show, such as a viewport or `:hover`.
  std::string document;   // A small piece of HTML on which it shows.
  // Bytes of the first stylesheet: a place in each rule or declaration that it takes to show the
  // difference, as far as that is known, the most likely culprit first.
  std::vector<uint32_t> offsets;

  auto fields() {
    return std::tie(reason, element, property, before, after, condition, document, offsets);
  }
};

// One way in which a tool's output departs from what it should be.
struct Difference {
  // Names the kind of mistake in a few words, such as "lowercases a string in a value". It quotes
  // nothing that is the author's choice, so it stays as a case shrinks, and one bug gives one.
  std::string symptom;
  Evidence evidence;
};

}  // namespace fuzzer
