// Text cut into runs of one colour, for a page to show.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fuzzer {

struct Run {
  std::string text;
  // "selector", "property", "keyword", "function", "string", "number", "comment", "punctuation",
  // "bad" or empty.
  std::string_view role;
  bool isChanged = false;

  bool operator==(const Run&) const = default;
};

using Runs = std::vector<Run>;

// One run for each token. Other syntaxes than "css" are only cut into words. A long text is
// abridged, and control characters are spelled out.
Runs highlight(std::string_view text, std::string_view syntax);

// Marks the runs that each side has and the other lacks. Layout is whitespace, and the last
// semicolon of a block.
void markChanges(Runs& before, Runs& after, bool countsLayout);

}  // namespace fuzzer
