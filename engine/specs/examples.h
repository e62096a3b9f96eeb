// From the text in a spec's pages to stylesheets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/base/files.h"

namespace fuzzer::specs {

// Those of a page's blocks that could hold CSS, each once.
std::vector<std::string> extractExamples(const std::vector<std::string>& blocks);

// Tells CSS from the prose, markup, grammar and code that specs put beside it. It goes by shape,
// not by validity: examples show future and mistaken CSS too, and both make good cases.
class Normalizer {
 public:
  explicit Normalizer(const fs::path& packageRoot);

  // The first run of rules in the text, or of declarations, which get a rule around them.
  std::optional<std::string> normalize(std::string_view example) const;

 private:
  std::optional<std::string> leadingCss(std::string_view text) const;

  std::unordered_set<std::string> knownNames_;  // Of properties and descriptors.
};

}  // namespace fuzzer::specs
