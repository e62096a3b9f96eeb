#include "engine/hunt/schedule.h"

#include <algorithm>
#include <cmath>

namespace fuzzer::hunt {
namespace {

// Of an arm's own time, after which its record counts for half.
constexpr double kHalfLifeSeconds = 3;
// What its front has found counts for an arm as so much time of its own.
constexpr double kPriorSeconds = 1;
// And a front is taken to have found this, so that none is ever given up for good.
constexpr double kPriorCauses = 0.5;

}  // namespace

Schedule::Arm Schedule::pick(Random& random, bool heedsYield) const {
  std::vector<Record> byFront(fronts_, {kPriorSeconds, kPriorCauses});
  for (size_t index = 0; index < records_.size(); ++index) {
    byFront[index % fronts_].seconds += records_[index].seconds;
    byFront[index % fronts_].causes += records_[index].causes;
  }
  std::vector<double> weightsSoFar;
  double total = 0;
  for (size_t index = 0; index < records_.size(); ++index) {
    const Record& own = records_[index];
    const Record& front = byFront[index % fronts_];
    const double yield =
        (own.causes + kPriorSeconds * front.causes / front.seconds) / (own.seconds + kPriorSeconds);
    weightsSoFar.push_back(total += heedsYield ? yield * std::sqrt(yield) : 1);
  }
  constexpr size_t kSteps = 1 << 30;
  const double point = total * static_cast<double>(random.below(kSteps)) / kSteps;
  const size_t index = std::ranges::upper_bound(weightsSoFar, point) - weightsSoFar.begin();
  return {index / fronts_, index % fronts_};
}

void Schedule::record(Arm arm, double seconds, size_t newCauses) {
  Record& own = records_[arm.source * fronts_ + arm.front];
  const double kept = std::exp2(-seconds / kHalfLifeSeconds);
  own = {own.seconds * kept + seconds, own.causes * kept + static_cast<double>(newCauses)};
}

}  // namespace fuzzer::hunt
