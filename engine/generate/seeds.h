// Curated seeds: stylesheets in data/seeds/ with holes, `${ syntax }`, that the grammar fills.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/grammar/grammar.h"

namespace fuzzer {

struct Seed {
  struct Piece {
    std::string text;
    grammar::NodeId hole = grammar::kNoNode;  // What follows the text; none after the last.
  };

  std::vector<Piece> pieces;
  std::vector<std::string> specs;
  std::vector<std::string> tags;
};

// Each seed starts with a line such as `/* seed: css-nesting-1 css-cascade-6; nesting scope */`,
// which gives its specs and then any tags. Throws an Error if one is malformed.
std::vector<Seed> parseSeeds(std::string_view text, grammar::Grammar& grammar);
std::vector<Seed> loadSeeds(const std::filesystem::path& folder, grammar::Grammar& grammar);

}  // namespace fuzzer
