#include "engine/hunt/hunt.h"

#include <algorithm>
#include <list>

#include "engine/base/clock.h"
#include "engine/hunt/schedule.h"

namespace fuzzer::hunt {
namespace {

// Long enough to drown the cost of a job, and short enough for the lanes to learn from each other.
constexpr double kForayMs = 150;
constexpr uint32_t kSlowToolCost = 100;
constexpr size_t kScreening = 8;
constexpr size_t kMaxKeepers = 5000;
constexpr size_t kParentsInAForay = 200;
constexpr size_t kMaxPostponed = 200;

// The quick tools together; each slow one alone; and each transformer with the browser.
std::vector<Front> frontsOf(const HuntPlan& plan) {
  const bool focusIsTool = std::ranges::count(plan.adapters, plan.focus, &AdapterSpec::name) > 0;
  Oracles withoutBrowser = plan.oracles;
  withoutBrowser.hasBrowser = false;
  std::vector<Front> fronts = {{"quick tools", {}, withoutBrowser}};
  if (plan.techniques.isUnguided) fronts = {{"all tools", {}, plan.oracles}};
  for (size_t adapter = 0; adapter < plan.adapters.size(); ++adapter) {
    const AdapterSpec& spec = plan.adapters[adapter];
    if (focusIsTool && spec.name != plan.focus) continue;
    if (spec.cost < kSlowToolCost || plan.techniques.isUnguided) {
      fronts.front().adapters.push_back(adapter);
    } else {
      fronts.push_back({spec.name, {adapter}, withoutBrowser, Lens::kSpelling});
    }
    if (plan.oracles.hasBrowser && !plan.techniques.isUnguided &&
        std::ranges::count(plan.operations[adapter], Operation::kTransform) > 0) {
      fronts.push_back(
          {spec.name + " in Chromium", {adapter}, {false, true, true, true}, Lens::kEdits});
    }
  }
  std::erase_if(fronts, [](const Front& front) { return front.adapters.empty(); });
  return fronts;
}

std::vector<std::string_view> sourcesOf(const HuntPlan& plan) {
  const Techniques& techniques = plan.techniques;
  std::vector<std::string_view> sources = {kEverything};
  if (!techniques.isUnguided) {
    sources = plan.focusIsProperty ? std::vector(4, kProperty) : RewriteGenerator::themes();
    sources.insert(sources.end(), {kGrammar, techniques.swarm ? kSwarm : kGrammar});
  }
  // Each time that a source is listed, it starts with one more share of the time.
  if (techniques.mutate || !plan.words.empty()) sources.insert(sources.end(), 2, kMutants);
  if (!plan.ownPieces.empty()) sources.insert(sources.end(), sources.size() / 2 + 1, kOwnMutants);
  return sources;
}

class Hunt {
 public:
  Hunt(const HuntPlan& plan, const Lanes& lanes, HuntTotals& totals)
      : plan_(plan), lanes_(lanes), totals_(totals) {
    for (Front& front : frontsOf(plan)) fronts_.push_back({std::move(front)});
    if (std::ranges::count(plan.adapters, plan.focus, &AdapterSpec::name) == 0) focus_ = plan.focus;
  }

  void run(const std::function<void()>& onProgress) {
    Schedule schedule(sources_.size(), fronts_.size());
    for (Stopwatch sinceProgress; tick() < plan_.untilMs || totals_.msByFront.empty();) {
      if (!running_.empty()) lanes_.wait();
      running_.remove_if([&](Running& foray) {
        if (!foray.report.isReady()) return false;
        const double ms = foray.since.milliseconds();
        schedule.record(foray.arm, ms / 1000, absorb(foray, ms));
        return true;
      });
      // Saving takes a while, in which no lane should sit idle.
      while (running_.size() < lanes_.pool().maxLanes())
        start(schedule.pick(random_, plan_.techniques.schedule));
      if (sinceProgress.milliseconds() > 200) {
        sinceProgress = {};
        onProgress();
      }
    }
  }

 private:
  struct FrontState {
    Front front;
    Experience experience;
    std::vector<Case> postponed;
    double msPerDraw = 1;  // As in the forays that had nothing to reduce.
  };

  struct Running {
    Schedule::Arm arm;
    std::string_view source;
    Future<ForayReport> report;
    Stopwatch since;
  };

  double tick() { return totals_.elapsedMs = plan_.elapsedMs + stopwatch_.milliseconds(); }

  std::vector<std::string> sampleOf(const std::vector<std::string>& all) {
    if (all.size() <= kParentsInAForay) return all;
    std::vector<std::string> sample(kParentsInAForay);
    for (std::string& each : sample) each = random_.pick(all);
    return sample;
  }

  void start(Schedule::Arm arm) {
    FrontState& state = fronts_[arm.front];
    std::string_view name = sources_[arm.source];
    if (name == kMutants && totals_.keepers.empty()) name = kEverything;
    Source source{.name = std::string(name), .swarm = random_.next(), .focus = focus_};
    if (name == kMutants || name == kOwnMutants) {
      source.parents = sampleOf(name == kMutants ? totals_.keepers : plan_.ownPieces);
      source.words = sampleOf(plan_.words);
    }
    const bool screens = plan_.techniques.screen && state.front.lens != Lens::kPaths;
    const size_t retried = std::min<size_t>(state.postponed.size(), 20);
    const auto rest = state.postponed.end() - static_cast<ptrdiff_t>(retried);
    running_.push_back({arm, name,
                        lanes_.submit(Foray{random_.next(),
                                            static_cast<uint64_t>(std::clamp(
                                                kForayMs / state.msPerDraw, 16.0, 20'000.0)),
                                            std::move(source),
                                            state.front,
                                            screens ? kScreening : 1,
                                            plan_.techniques.steer,
                                            state.experience,
                                            {rest, state.postponed.end()},
                                            totals_.causes.signatures()})});
    state.postponed.erase(rest, state.postponed.end());
  }

  // Returns how many of its causes are new.
  size_t absorb(Running& foray, double ms) {
    ForayReport report = foray.report.take();
    FrontState& state = fronts_[foray.arm.front];
    const double msPerDraw = ms / static_cast<double>(report.drawn);
    if (report.discoveries.causes.empty() || msPerDraw < state.msPerDraw)
      state.msPerDraw += (std::min(msPerDraw, 2 * state.msPerDraw) - state.msPerDraw) / 3;
    for (const auto& [traits, lesson] : report.lessons) state.experience.learn(traits, lesson);
    for (Case& each : report.postponed) {
      if (state.postponed.size() < kMaxPostponed) state.postponed.push_back(std::move(each));
    }
    for (std::string& keeper : report.keepers) {
      std::vector<std::string>& keepers = totals_.keepers;
      (keepers.size() < kMaxKeepers ? keepers.emplace_back()
                                    : keepers[random_.below(kMaxKeepers)]) = std::move(keeper);
    }
    const size_t before = totals_.causes.groupCount();
    totals_.causes.learn(std::move(report.discoveries), {static_cast<uint64_t>(tick()), 0});
    totals_.causes.countHits(report.problems);
    const size_t newCauses = totals_.causes.groupCount() - before;
    totals_.cases += report.cases;
    addTo(totals_.counts, report.counts);
    totals_.msByFront[state.front.name] += static_cast<uint64_t>(ms);
    totals_.causesBySource[std::string(foray.source)] += newCauses;
    return newCauses;
  }

  const HuntPlan& plan_;
  const Lanes& lanes_;
  HuntTotals& totals_;
  Stopwatch stopwatch_;
  Random random_{caseSeed(plan_.seed, static_cast<uint64_t>(plan_.elapsedMs) + 1)};
  std::vector<std::string_view> sources_ = sourcesOf(plan_);
  std::vector<FrontState> fronts_;
  std::string focus_;
  std::list<Running> running_;
};

}  // namespace

void runHunt(const HuntPlan& plan, const Lanes& lanes, const std::function<void()>& onProgress,
             HuntTotals& totals) {
  Hunt(plan, lanes, totals).run(onProgress);
}

}  // namespace fuzzer::hunt
