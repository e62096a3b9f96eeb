#include "engine/campaign/lanes.h"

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
  size_t submitted = 0;
  size_t delivered = 0;
  runInOrder<ReplayJob>(
      [&]() -> std::optional<ReplayJob> {
        ReplayJob job;
        for (size_t bytes = 0;
             submitted < count && job.probes.size() < kBatchTexts && bytes < kBatchBytes;)
          bytes += job.probes.emplace_back(probeAt(submitted++)).source.size();
        return job.probes.empty() ? std::nullopt : std::optional(std::move(job));
      },
      [&](const ReplayJob&, ReplayJob::Reply observations) {
        for (Observation& each : observations) onObservation(delivered++, std::move(each));
      });
}

}  // namespace fuzzer
