// The elements that it takes for a selector to match.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace fuzzer::meaning::browser {

struct Step;
// From the outermost or first element to the subject.
using Chain = std::vector<Step>;

// What is empty or zero is left open.
struct Step {
  char combinator = ' ';  // How it follows the step before: ' ', '>', '+' or '~'.
  std::string tag;
  std::optional<std::string> space;
  std::set<std::string> classes;
  std::map<std::string, std::string> attributes;
  uint32_t position = 0;  // Among its siblings, from 1.
  uint32_t positionFromEnd = 0;
  bool hasLikeSiblings = false;  // The siblings that it takes are copies of it.
  bool isEmpty = false;
  std::string pseudoElement;
  std::vector<Chain> relatives;  // What :has() asks for.
};

// Equal for equal chains.
std::string keyOf(const Chain& chain);
// A chain whose subject is that of both, unless they plainly exclude each other.
std::optional<Chain> overlap(const Chain& a, const Chain& b);
// `inner` after `outer`.
Chain joined(Chain outer, const Chain& inner);

}  // namespace fuzzer::meaning::browser
