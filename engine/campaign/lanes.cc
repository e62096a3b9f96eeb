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

void Lanes::replay(
    size_t count, const std::function<std::string(size_t)>& sourceAt,
    const std::function<void(size_t, const std::string&, Results)>& onResults) const {
  std::deque<std::pair<ReplayJob, Future<ReplayJob::Reply>>> batches;
  for (size_t submitted = 0, delivered = 0; delivered < count; batches.pop_front()) {
    while (submitted < count && batches.size() < 4 * pool_->maxLanes()) {
      ReplayJob job;
      for (size_t bytes = 0;
           submitted < count && job.sources.size() < kBatchTexts && bytes < kBatchBytes;) {
        bytes += job.sources.emplace_back(sourceAt(submitted++)).size();
      }
      batches.emplace_back(job, submit(job));
    }
    auto& [job, future] = batches.front();
    std::vector<Results> results = await(future);
    for (size_t index = 0; index < results.size(); ++index) {
      onResults(delivered++, job.sources[index], std::move(results[index]));
    }
  }
}

}  // namespace fuzzer
