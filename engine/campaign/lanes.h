// Typed jobs on a pool of lanes.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/wire.h"
#include "engine/campaign/jobs.h"
#include "engine/lanes/pool.h"

namespace fuzzer {

template <class Reply>
class Future {
 public:
  Future() = default;
  explicit Future(LanePool::Reply reply) : reply_(std::move(reply)) {}

  bool isPending() const { return reply_ != nullptr; }
  bool isReady() const { return isPending() && reply_->has_value(); }
  // Once, when it is ready.
  Reply take() { return wire::decode<Reply>(std::exchange(reply_, nullptr)->value()); }

 private:
  LanePool::Reply reply_;
};

class Lanes {
 public:
  // `stop` may be set from a signal handler or another thread.
  Lanes(std::shared_ptr<LanePool> pool, const std::atomic<bool>& stop)
      : pool_(std::move(pool)), stop_(stop) {}

  LanePool& pool() const { return *pool_; }

  template <class Work>
  Future<typename Work::Reply> submit(Work work) const {
    return Future<typename Work::Reply>(pool_->submit(wire::encode(Job(std::move(work)))));
  }

  // Waits briefly for any reply.
  void wait() const;

  template <class Reply>
  Reply await(Future<Reply>& future) const {
    while (!future.isReady()) wait();
    return future.take();
  }

  template <class Work>
  Work::Reply run(Work work) const {
    auto future = submit(std::move(work));
    return await(future);
  }

  // Replays `count` texts on as many lanes as they are worth, and hands over what became of each,
  // in order. Holds only a few batches in memory.
  void replay(size_t count, const std::function<Probe(size_t)>& probeAt,
              const std::function<void(size_t, Observation)>& onObservation) const;

 private:
  std::shared_ptr<LanePool> pool_;
  const std::atomic<bool>& stop_;
};

}  // namespace fuzzer
