#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace fuzzer {

// Counts by name, for a campaign's summary.
using Tally = std::map<std::string, uint64_t>;

inline void addTo(Tally& total, const Tally& part) {
  for (const auto& [name, count] : part) total[name] += count;
}

}  // namespace fuzzer
