#include "engine/hunt/foray.h"

#include <algorithm>
#include <unordered_map>

#include "engine/campaign/jobs.h"
#include "engine/oracle/output.h"
#include "engine/oracle/status.h"

namespace fuzzer::hunt {
namespace {

// Each takes up to a second, in which the other lanes cannot know of it, and nothing is saved.
constexpr size_t kMaxDiscoveries = 4;
// So that experience can still be proved wrong.
constexpr size_t kUnsteeredPercent = 2;
constexpr size_t kMaxKeeperBytes = 300;

// The lane's runner, on which the tools of other fronts support nothing.
class FrontRunner final : public Runner {
 public:
  FrontRunner(Runner& all, const Front& front) : all_(all), front_(front) {}

  const std::vector<AdapterSpec>& adapters() const override { return all_.adapters(); }
  bool offers(size_t adapter, Operation operation) const override {
    return has(adapter) && all_.offers(adapter, operation);
  }
  Result run(const Call& call) override {
    return has(call.adapter) ? all_.run(call) : Result{Status::kUnsupported};
  }
  std::string ask(std::string_view request) override { return all_.ask(request); }

 private:
  bool has(size_t adapter) const { return std::ranges::count(front_.adapters, adapter) > 0; }

  Runner& all_;
  const Front& front_;
};

struct Candidate {
  Case drawn;
  Traits traits;
  double novelty = 0;
};

// Draws a foray's cases, and chooses those that are worth running.
class Scout {
 public:
  Scout(const Foray& foray, const Workshop& lane, const Examiner& examiner, ForayReport& report)
      : foray_(foray), lane_(lane), examiner_(examiner), report_(report) {}

  std::vector<Candidate> choose() {
    std::vector<Candidate> chosen;
    std::optional<Candidate> best;
    for (size_t rivals = 0; report_.drawn < foray_.draws;) {
      auto drawn =
          foray_.source.draw(lane_.outputGenerator(), caseSeed(foray_.seed, report_.drawn++));
      auto candidate = drawn ? appraise(std::move(*drawn)) : std::nullopt;
      if (candidate && (!best || candidate->novelty > best->novelty)) best = std::move(candidate);
      if (drawn) ++rivals;
      if (!best || (rivals < foray_.screening && report_.drawn < foray_.draws)) continue;
      if (best->drawn.source.size() <= kMaxKeeperBytes && experience_.hasNew(best->traits) &&
          examiner_.referee().isValid(best->drawn.source)) {
        report_.keepers.push_back(best->drawn.source);
      }
      experience_.learn(best->traits, Lesson::kNothing);
      chosen.push_back(std::move(*best));
      best.reset();
      rivals = 0;
    }
    return chosen;
  }

 private:
  bool isAvoided(const Case& drawn, const Traits& traits) const {
    return foray_.steers && experience_.expectsKnownCause(traits) &&
           drawn.seed % 100 >= kUnsteeredPercent;
  }

  std::optional<Candidate> appraise(Case drawn) {
    const Lens lens = foray_.front.lens;
    // A slow front's time is for the CSS that its every oracle can judge.
    const bool needsSoundCss =
        foray_.screening > 1 && (lens == Lens::kEdits || drawn.seed % 8 != 0);
    if (needsSoundCss && examiner_.referee().isInvalid(drawn.source)) return std::nullopt;
    const css::Tree tree(drawn.source);
    Traits traits = lens == Lens::kSpelling ? spellingTraits(tree) : pathTraits(tree);
    if (isAvoided(drawn, traits)) return std::nullopt;
    if (lens == Lens::kEdits && foray_.screening > 1) {
      const Exam exam{foray_.front.adapters.front(), Operation::kTransform,
                      drawn.options.transform};
      const Result result = examiner_.call({exam, drawn.source}, Patience::kGlance);
      if (result.status == Status::kCrashed || hangs(result)) {
        report_.lessons.emplace_back(traits, Lesson::kFatal);
        experience_.learn(traits, Lesson::kFatal);
      }
      if (!result.output) return std::nullopt;
      const Traits edits = editTraits(tree, css::Tree(*result.output));
      if (isAvoided(drawn, edits)) return std::nullopt;
      traits.insert(traits.end(), edits.begin(), edits.end());
      const double novelty = noveltyOf(drawn, edits) + noveltyOf(drawn, traits) / 8;
      return Candidate{std::move(drawn), std::move(traits), novelty};
    }
    const double novelty = noveltyOf(drawn, traits);
    return Candidate{std::move(drawn), std::move(traits), novelty};
  }

  // A long case has more of everything, but costs more, and hides its second bug behind its first.
  double noveltyOf(const Case& drawn, const Traits& traits) const {
    return experience_.noveltyOf(traits) / static_cast<double>(drawn.source.size() + 60);
  }

  const Foray& foray_;
  const Workshop& lane_;
  const Examiner& examiner_;
  ForayReport& report_;
  Experience experience_ = foray_.experience;
};

Lesson lessonOf(const Finding& finding, const Diagnosis& diagnosis) {
  // A thrown error comes back at once. A death does not.
  const auto isFatal = [](const Result& result) { return hangs(result) || namesItsSite(result); };
  if (finding.objections.empty() ? std::ranges::any_of(finding.results, isFatal)
                                 : isFatal(finding.objections.front().result))
    return Lesson::kFatal;
  return diagnosis.problems.empty() ? Lesson::kNothing : Lesson::kKnownCause;
}

}  // namespace

ForayReport Foray::run(const Workshop& lane) const {
  FrontRunner runner(lane.runner, front);
  const Examiner onFront(runner, lane.referee(), front.oracles);
  ForayReport report;
  std::vector<Case> cases = postponed;
  std::unordered_map<uint64_t, size_t> lessonBySeed;
  for (Candidate& candidate : Scout(*this, lane, onFront, report).choose()) {
    lessonBySeed[candidate.drawn.seed] = report.lessons.size();
    report.lessons.emplace_back(std::move(candidate.traits), Lesson::kNothing);
    cases.push_back(std::move(candidate.drawn));
    ++report.cases;
  }

  const Examiner examiner = lane.examiner();
  Diagnoser diagnoser(examiner, Inquiry::kHunt, known);
  diagnoser.limitDiscoveries(kMaxDiscoveries);
  for (Finding& finding :
       judgeChosen(std::move(cases), {onFront, Patience::kShort, report.counts})) {
    const Diagnosis diagnosis = diagnoser.diagnose(finding.observation());
    std::ranges::copy(diagnosis.problems, std::back_inserter(report.problems));
    if (const auto place = lessonBySeed.find(finding.testCase.seed); place != lessonBySeed.end()) {
      Lesson& lesson = report.lessons[place->second].second;
      lesson = std::max(lesson, lessonOf(finding, diagnosis));
    }
    if (diagnoser.tookShortCut()) report.postponed.push_back(std::move(finding.testCase));
  }
  report.discoveries = diagnoser.takeDiscoveries();
  return report;
}

}  // namespace fuzzer::hunt
