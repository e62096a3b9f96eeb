// Typed jobs on a pool of lanes.
#pragma once

#include <atomic>
#include <deque>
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
    return Future<typename Work::Reply>(pool_->submit(encodeJob(std::move(work))));
  }

  // A warm pool that has done the same work before gives its reply again.
  template <class Work>
  Work::Reply runOnce(Work work) const {
    Future<typename Work::Reply> future(pool_->submitOnce(encodeJob(std::move(work))));
    return await(future);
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

  // Keeps the lanes busy with the work that `next` gives, and hands over each reply in order. Holds
  // only a few jobs in memory.
  template <class Work>
  void runInOrder(const std::function<std::optional<Work>()>& next,
                  const std::function<void(const Work&, typename Work::Reply)>& onReply) const {
    for (std::deque<std::pair<Work, Future<typename Work::Reply>>> running;; running.pop_front()) {
      while (running.size() < 4 * pool_->maxLanes()) {
        std::optional<Work> work = next();
        if (!work) break;
        auto future = submit(*work);
        running.emplace_back(std::move(*work), std::move(future));
      }
      if (running.empty()) return;
      onReply(running.front().first, await(running.front().second));
    }
  }

  // Replays `count` texts on as many lanes as they are worth, and hands over what became of each,
  // in order.
  void replay(size_t count, const std::function<Probe(size_t)>& probeAt,
              const std::function<void(size_t, Observation)>& onObservation) const;

 private:
  std::shared_ptr<LanePool> pool_;
  const std::atomic<bool>& stop_;
};

}  // namespace fuzzer
