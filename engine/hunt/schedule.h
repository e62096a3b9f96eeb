// Shares a hunt's time between sources and fronts, by what each has lately found.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/base/random.h"

namespace fuzzer::hunt {

class Schedule {
 public:
  struct Arm {
    size_t source = 0;
    size_t front = 0;
  };

  Schedule(size_t sources, size_t fronts) : fronts_(fronts), records_(sources * fronts) {}

  // With `heedsYield` false, every arm gets the same time.
  Arm pick(Random& random, bool heedsYield) const;
  void record(Arm arm, double seconds, size_t newCauses);

 private:
  // Both fade, so that an arm which has given all it had is given up.
  struct Record {
    double seconds = 0;
    double causes = 0;
  };

  size_t fronts_;
  std::vector<Record> records_;  // By source, then by front.
};

}  // namespace fuzzer::hunt
