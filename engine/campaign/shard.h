// One of several parts of a run, each for another machine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fuzzer {

// A campaign's cases travel in batches of so many, and a shard of `fuzz` takes whole batches.
inline constexpr uint64_t kBatchCases = 250;

struct Shard {
  uint64_t index = 1;  // From 1 to `count`.
  uint64_t count = 1;

  // From "i/n". Throws an Error that says what --shard takes.
  static Shard parse(std::string_view text);
  // "i/n", as `run.shard` records it.
  std::string text() const;

  // Batches count from zero, and are dealt out in turn.
  bool owns(uint64_t batch) const { return batch % count == index - 1; }
  // How many of a run's cases are in this shard's batches.
  uint64_t shareOf(uint64_t cases) const;
};

}  // namespace fuzzer
