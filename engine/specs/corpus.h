// The files that `fetch-specs` writes; see docs/formats.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/json.h"
#include "engine/generate/css_generator.h"
#include "engine/specs/policy.h"

namespace fuzzer::specs {

inline constexpr const char* kIndexFile = "csswg-index.json";
inline constexpr const char* kCorpusFile = "examples.json";

struct Corpus {
  // Throws an Error if the file is unreadable or holds no examples array.
  static Corpus read(const fs::path& path);

  // Why a campaign must not use it, if for any other reason than its age.
  std::vector<std::string> defects() const;
  // The usable examples in order, without repeats. A limit of zero is none.
  std::vector<SpecExample> normalized(const fs::path& packageRoot, uint64_t limit = 0) const;

  std::string fetchedAt;
  std::optional<Slugs> selected;
  std::optional<Slugs> downloaded;
  Slugs failed;
  std::vector<SpecExample> extracted;
};

// What is wrong with a file's `fetchedAt`, if anything.
std::optional<std::string> staleness(const std::string& fetchedAt, uint64_t maxAgeHours);

}  // namespace fuzzer::specs
