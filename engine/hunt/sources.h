// Where a hunt's cases come from. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/generate/output_generator.h"

namespace fuzzer::hunt {

// Beside the themes of RewriteGenerator, which are sources by their own names.
inline constexpr std::string_view kEverything = "everything";  // What `fuzz` would run.
inline constexpr std::string_view kGrammar = "grammar";
inline constexpr std::string_view kSwarm = "swarm";        // The grammar, less half of its choices.
inline constexpr std::string_view kMutants = "mutants";    // Of cases that showed something new.
inline constexpr std::string_view kOwnMutants = "corpus";  // Of the user's stylesheets.
inline constexpr std::string_view kProperty = "property";  // Cases about the one in focus.

struct Source {
  std::string name;
  uint64_t swarm = 0;  // Picks the choices.
  std::vector<std::string> parents;
  std::vector<std::string> words;
  std::string focus;  // A spec's slug, an at-keyword or a property that each case must have.

  auto fields() { return std::tie(name, swarm, parents, words, focus); }

  // Nothing if the case that this seed gives is out of focus.
  std::optional<Case> draw(const OutputGenerator& generator, uint64_t seed) const;
};

}  // namespace fuzzer::hunt
