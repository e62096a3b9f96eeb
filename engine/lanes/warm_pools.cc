#include "engine/lanes/warm_pools.h"

#include <algorithm>

#include "engine/base/wire.h"

namespace fuzzer {

std::shared_ptr<LanePool> WarmPools::borrow(const LaneSetup& setup, size_t maxLanes) {
  std::string key = wire::encode(setup, maxLanes);
  std::unique_ptr<LanePool> pool;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = std::ranges::find(idle_, key, &Shelf::value_type::first);
        found != idle_.end()) {
      pool = std::move(found->second);
      idle_.erase(found);
    }
  }
  if (!pool) pool = std::make_unique<LanePool>(setup, maxLanes);
  pool->restartStats();
  return {pool.release(), [this, key = std::move(key)](LanePool* used) mutable {
            takeBack(std::move(key), std::unique_ptr<LanePool>(used));
          }};
}

void WarmPools::takeBack(std::string key, std::unique_ptr<LanePool> pool) {
  if (!pool->isIdle()) return;
  // Enough for a call on every core, and a few other setups beside them.
  static const size_t kMaxIdle = os::availableCores() + 2;
  Shelf evicted;  // Ends after the lock is released.
  const std::scoped_lock lock(mutex_);
  idle_.emplace_front(std::move(key), std::move(pool));
  if (idle_.size() > kMaxIdle) evicted.splice(evicted.end(), idle_, std::prev(idle_.end()));
}

void WarmPools::clear() {
  Shelf evicted;
  const std::scoped_lock lock(mutex_);
  evicted.swap(idle_);
}

}  // namespace fuzzer
