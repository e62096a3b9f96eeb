// What a shard of `fuzz` leaves for `merge`: the cases whose cause depends on the cases before
// them.
#pragma once

#include <vector>

#include "engine/base/files.h"
#include "engine/campaign/campaign.h"

namespace fuzzer {

inline constexpr const char* kShardLog = "shard-cases.jsonl";

struct LoggedFinding {
  Sighting sighting;
  Case testCase;                  // As it was generated.
  std::vector<Problem> problems;  // As the shard saw them, without messages.
};

class ShardLog {
 public:
  // Creates the file in `folder`. Throws if it exists.
  explicit ShardLog(const fs::path& folder);

  // Leaves out mere leniency, which is grouped by its symptom alone.
  void add(const Finding& diagnosed, const Sighting& sighting);
  uint64_t size() const { return size_; }

 private:
  fs::path path_;
  Descriptor file_;
  uint64_t size_ = 0;
};

// Throws an Error that names the file if it is missing or malformed.
std::vector<LoggedFinding> readShardLog(const fs::path& folder);

}  // namespace fuzzer
