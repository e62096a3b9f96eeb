#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "engine/lanes/pool.h"

namespace fuzzer {

// Keeps idle pools for the next command with the same setup. Any thread may use it.
class WarmPools {
 public:
  // The pool is the caller's alone. When the last pointer goes it comes back here if it is idle,
  // and otherwise ends. This object must outlive it.
  std::shared_ptr<LanePool> borrow(const LaneSetup& setup, size_t maxLanes);
  // Ends the idle pools.
  void clear();

 private:
  using Shelf = std::list<std::pair<std::string, std::unique_ptr<LanePool>>>;

  void takeBack(std::string key, std::unique_ptr<LanePool> pool);

  std::mutex mutex_;
  Shelf idle_;  // The most recently used first.
};

}  // namespace fuzzer
