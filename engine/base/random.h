#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace fuzzer {

// SplitMix64. The standard distributions differ between libraries, and a seed must not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // Uniform in [0, bound), for a bound from 1 to 2^32.
  size_t below(size_t bound) { return ((next() >> 32) * bound) >> 32; }
  // Uniform in [low, high].
  size_t between(size_t low, size_t high) { return low + below(high - low + 1); }
  bool percent(size_t chance) { return below(100) < chance; }

  template <class Range>
  const auto& pick(const Range& range) {
    return range[below(std::size(range))];
  }

 private:
  uint64_t state_;
};

}  // namespace fuzzer
