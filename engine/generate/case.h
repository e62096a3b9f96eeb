#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/random.h"
#include "engine/generate/tool_options.h"

namespace fuzzer {

// One input, and where it came from.
struct Case {
  uint64_t seed = 0;
  std::string source;                 // Valid UTF-8 without a leading BOM. CSS ends in a newline.
  std::vector<std::string> tags;      // Sorted and unique, like `specRefs`.
  std::vector<std::string> specRefs;  // Slugs of the specs that it draws on, such as "css-color-5".
  ToolOptions options;

  auto fields() { return std::tie(seed, source, tags, specRefs, options); }
};

// The seam for sources of cases.
class Generator {
 public:
  virtual ~Generator() = default;
  // A function of the seed alone, on every machine.
  virtual Case generate(uint64_t seed) const = 0;
};

// Case 0 takes the run's seed, so that any case can be had again from its own seed. Later cases
// take a mix, so that runs with neighbouring seeds share none.
inline uint64_t caseSeed(uint64_t runSeed, uint64_t index) {
  return index == 0 ? runSeed : Random(Random(runSeed).next() ^ Random(~index).next()).next();
}

}  // namespace fuzzer
