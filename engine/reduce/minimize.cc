#include "engine/reduce/minimize.h"

#include <algorithm>

#include "engine/oracle/roundtrip.h"
#include "engine/oracle/status.h"
#include "engine/reduce/objection.h"
#include "engine/reduce/validity_guard.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer::reduce {
namespace {

enum class Asking : uint8_t { kEveryTool, kWithoutBystanders };

// The results that a smaller text has to repeat.
class Symptom {
 public:
  Symptom(const Observation& original, const std::vector<Family>& families, Runner& runner)
      : results_(original.results),
        family_(original.family.key),
        families_(families),
        runner_(runner) {
    for (size_t adapter = 0; adapter < results_.size(); ++adapter) order_.push_back(adapter);
    std::ranges::stable_sort(order_, {}, [&](size_t adapter) { return costToRefute(adapter); });
  }

  // Stops at the first tool that differs.
  bool showsIn(std::string_view text, Asking asking) const {
    return std::ranges::all_of(
               order_,
               [&](size_t adapter) {
                 return (asking == Asking::kWithoutBystanders && isBystander(adapter)) ||
                        repeats(results_[adapter], adapter, text, runner_);
               }) &&
           (family_.empty() || classify(families_, text, results_, runner_).key == family_);
  }

  bool isHang() const { return std::ranges::any_of(results_, hangs); }

  bool hasBystanders() const {
    return std::ranges::any_of(order_, [&](size_t adapter) { return isBystander(adapter); });
  }

  std::optional<Minimized> replay(const std::string& text, uint64_t attempts) const {
    Results replayed = parseOne(text, runner_);
    if (std::ranges::count(results_, Operation::kFormat, &Result::operation) > 0) {
      addFormatterFailure(replayed, text, runner_);
    }
    if (!std::ranges::equal(replayed, results_, sameOutcome)) return std::nullopt;
    FamilyClaim family = classify(families_, text, replayed, runner_);
    if (!family_.empty() && family.key != family_) return std::nullopt;
    return Minimized{{text, std::move(replayed), std::move(family)}, attempts};
  }

 private:
  // A slow tool that merely accepted. It would take most of the time, and seldom objects.
  bool isBystander(size_t adapter) const {
    return results_[adapter].status == Status::kAccepted && runner_.adapters()[adapter].cost >= 100;
  }

  // A tool that objected refutes most candidates and one that accepted few, but a candidate that
  // does kill or hang a tool costs a process.
  uint32_t costToRefute(size_t adapter) const {
    const uint32_t cost = runner_.adapters()[adapter].cost;
    const Result& result = results_[adapter];
    if (hangs(result)) return cost + 1000;
    if (result.status == Status::kCrashed) return cost + 100;
    return result.status == Status::kAccepted ? 4 * cost : cost;
  }

  const Results& results_;
  const std::string& family_;
  const std::vector<Family>& families_;
  Runner& runner_;
  std::vector<size_t> order_;
};

std::optional<Minimized> descend(const std::string& source, const Symptom& symptom,
                                 const Referee& referee, Limits limits, Asking asking) {
  std::vector<std::string> steps;
  Reducer reducer(source, limits);
  ValidityGuard guard(referee, source);
  while (const auto candidate = reducer.next()) {
    if (!guard.admits(*candidate) || !symptom.showsIn(*candidate, asking)) continue;
    guard.raise(*candidate);
    if (symptom.isHang()) steps.push_back(reducer.best());
    reducer.accept();
  }
  if (auto replayed = symptom.replay(reducer.best(), reducer.attempts())) return replayed;
  // A tool that is slow, and not stuck, misses the short deadline on texts that it finishes within
  // the timeout. Look for the last step at which it still did not.
  std::optional<Minimized> best;
  for (size_t low = 0, high = steps.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (auto replayed = symptom.replay(steps[middle], reducer.attempts())) {
      best = std::move(replayed);
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return best;
}

}  // namespace

bool repeats(const Result& wanted, size_t adapter, std::string_view text, Runner& runner) {
  const Patience patience = hangs(wanted) ? Patience::kGlance : Patience::kShort;
  Result result =
      runner.run({.adapter = adapter, .source = text, .patience = patience, .keepsOutput = false});
  if (wanted.operation == Operation::kFormat) {
    if (result.status != Status::kAccepted) return false;
    result = runFormatter(adapter, text, runner, patience);
  }
  return hangs(wanted) ? hangs(result) : sameOutcome(result, wanted);
}

std::optional<Minimized> minimize(Observation original, const std::vector<Family>& families,
                                  const Referee& referee, Runner& runner, Limits limits) {
  const Symptom symptom(original, families, runner);
  std::string& source = original.source;
  addFinalNewline(source, [&](auto text) { return symptom.showsIn(text, Asking::kEveryTool); });
  // The last replay asks every tool. If it passes, the text is a fixed point for them all, too.
  if (symptom.hasBystanders() && !symptom.isHang() && limits.maxAttempts == 0) {
    if (auto minimized = descend(source, symptom, referee, limits, Asking::kWithoutBystanders))
      return minimized;
  }
  return descend(source, symptom, referee, limits, Asking::kEveryTool);
}

std::optional<Minimized> minimizeObjection(const Observation& original, const Examiner& examiner,
                                           Limits limits) {
  auto [source, objection, attempts] =
      reduceObjection(original.objections.front(), original.source, examiner, limits);
  Objections replayed = examiner.examine({objection.exam, source}, Patience::kFull);
  if (std::ranges::count(replayed, objection.symptom, &Objection::symptom) == 0)
    return std::nullopt;
  Results results = parseOne(source, examiner.runner());
  return Minimized{{std::move(source), std::move(results), {}, std::move(replayed)}, attempts};
}

}  // namespace fuzzer::reduce
