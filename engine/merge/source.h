// The campaign folders that are merged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/campaign/shard.h"
#include "engine/triage/cause_book.h"

namespace fuzzer::merging {

using Causes = std::vector<CauseBook::Entry>;

struct Source {
  fs::path path;
  // Without its list of findings, and only what is known if the campaign wrote none. `run`,
  // `environment` and `counts` are always there, as objects.
  Json summary;
  bool hasSummary = false;
  std::optional<Shard> shard;
  std::string digest;  // The same for a copy of the folder.
  Causes causes;       // With the doubts.

  const Json& run() const { return summary["run"]; }
  const Json& environment() const { return summary["environment"]; }
  bool isDescribed() const { return !run().empty(); }
  // The options that decide what a shard finds: the same for all shards of a run.
  std::string runKey() const;
};

// Reads the campaign folders at or below these paths, but for `out`, into an order that is not
// that of `paths`. Throws an Error if a path holds none, if one is damaged, if a campaign or shard
// comes twice, or if `out` is within one.
std::vector<Source> readSources(const std::vector<std::string>& paths, const fs::path& out);

// "i/n" for each shard that a run among the sources lacks.
std::vector<std::string> missingShards(const std::vector<Source>& sources);

// A phrase for each tool that has several versions in these `environment` objects, or that is
// missing from some.
std::vector<std::string> toolDifferences(const std::vector<const Json*>& environments);

}  // namespace fuzzer::merging
