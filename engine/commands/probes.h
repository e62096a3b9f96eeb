// Replaying files the way in which they were found.
#pragma once

#include <optional>
#include <vector>

#include "engine/commands/oracles.h"

namespace fuzzer::commands {

// Lanes for replaying some files, and the exam of each that is a finding about output.
struct Replaying {
  LaneSetup setup;
  Lanes lanes;
  std::vector<std::optional<Exam>> exams;

  std::optional<Exam> examOf(size_t file) const {
    return file < exams.size() ? exams[file] : std::nullopt;
  }
};

// A file's exam is in the JSON file beside it. One whose tool is not among the adapters is noted.
Replaying prepareReplay(const Invocation& call, const std::vector<FoundFile>& files);

}  // namespace fuzzer::commands
