#include "engine/campaign/lanes.h"

#include <deque>

namespace fuzzer {
namespace {

constexpr size_t kBatchTexts = 250;
constexpr size_t kBatchBytes = 64 << 10;

}  // namespace

void Lanes::wait() const {
  if (stop_) throw Interrupted();
  pool_->poll(50);
}

void Lanes::replay(size_t count, const std::function<Probe(size_t)>& probeAt,
                   const std::function<void(size_t, Observation)>& onObservation) const {
  std::deque<Future<ReplayJob::Reply>> batches;
  for (size_t submitted = 0, delivered = 0; delivered < count; batches.pop_front()) {
    while (submitted < count && batches.size() < 4 * pool_->maxLanes()) {
      ReplayJob job;
      for (size_t bytes = 0;
           submitted < count && job.probes.size() < kBatchTexts && bytes < kBatchBytes;) {
        bytes += job.probes.emplace_back(probeAt(submitted++)).source.size();
      }
      batches.push_back(submit(std::move(job)));
    }
    for (Observation& each : await(batches.front())) onObservation(delivered++, std::move(each));
  }
}

}  // namespace fuzzer
