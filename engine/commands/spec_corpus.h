#pragma once

#include <vector>

#include "engine/commands/command.h"
#include "engine/specs/corpus.h"

namespace fuzzer::commands {

struct LoadedCorpus {
  std::vector<SpecExample> examples;
  specs::Slugs selected;
  Json description;  // For a finding's environment. Null without a corpus.
};

// The corpus that the options ask for. Throws an Error if it is missing, stale or partial.
LoadedCorpus loadCorpus(const Invocation& call);

}  // namespace fuzzer::commands
