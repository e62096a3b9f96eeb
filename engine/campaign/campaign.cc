#include "engine/campaign/campaign.h"

#include <algorithm>
#include <deque>
#include <list>
#include <set>
#include <unordered_set>

#include "engine/base/clock.h"
#include "engine/base/hash.h"
#include "engine/oracle/status.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

// How far the lanes may scan ahead of a slow batch.
constexpr uint64_t kMaxCasesInFlight = 200'000;
// A batch is diagnosed with what was learned up to so many batches before it: always exactly that,
// so that the number of lanes changes nothing. It is also how many can be diagnosed at once.
constexpr size_t kDiagnosisLag = 4;
// A campaign that runs for a time, however long, forgets its findings after so many. Meeting one
// again then costs a diagnosis and a hit.
constexpr size_t kMaxRememberedFindings = 250'000;

// Each suspect costs a full timeout, as much as ten thousand cases do. The first of each tool is
// always settled, and so is every one in a short run; the rest get a share of the lanes' time.
class SuspectBudget {
 public:
  explicit SuspectBudget(const CampaignPlan& plan) : plan_(plan) {}

  bool admits(const std::string& tool, double toolMs) {
    const bool admitted = tools_.insert(tool).second || plan_.settlesEverySuspect ||
                          plan_.cases <= kShortRunCases || spentMs_ + costMs() <= toolMs * kShare;
    if (admitted) spentMs_ += costMs();
    return admitted;
  }

  void refundTimeout() { spentMs_ -= static_cast<double>(plan_.timeoutMs); }

 private:
  static constexpr uint64_t kShortRunCases = 10'000;
  static constexpr double kShare = 0.025;
  static constexpr double kReductionMs = 400;

  double costMs() const { return kReductionMs + static_cast<double>(plan_.timeoutMs); }

  const CampaignPlan& plan_;
  std::set<std::string> tools_;
  double spentMs_ = 0;
};

// The stages that a batch of cases goes through, in order. Each leaves its stage in its turn.
struct Batch {
  uint64_t number = 0;
  Future<Scan> scanning;
  Scan scan;
  std::vector<std::pair<size_t, Future<Settlement>>> settling;  // By place among the findings.
  Future<Diagnoses> diagnosing;
  std::vector<Future<MinimizeJob::Reply>> minimizing;  // One for each finding, or none.
  size_t committed = 0;
};

uint64_t fingerprintOf(const Finding& finding) {
  const Objections& objections = finding.finalObjections();
  return hashOf(
      objections.empty()
          ? sourceFingerprint(finding.finalSource(), finding.finalResults())
          : cat(finding.finalSource(), objections.front().result.tool, objections.front().symptom));
}

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, const Lanes& lanes, const CampaignListener& listener,
           CampaignTotals& totals)
      : plan_(plan),
        lanes_(lanes),
        listener_(listener),
        totals_(totals),
        budget_(plan),
        signatureMarks_(kDiagnosisLag, totals.causes.signatures().mark()) {}

  void run() {
    Stopwatch sinceProgress;
    while (totals_.cases < plan_.ownCases() &&
           (plan_.timeMs == 0 || elapsed_.milliseconds() < plan_.timeMs)) {
      submitScans();
      lanes_.wait();
      // A batch that needs no lane for a stage frees the one behind it at once.
      for (bool moved = true; moved;) {
        moved = advance(scanning_, settling_, &Campaign::finishScan);
        moved |= advance(settling_, diagnosing_, &Campaign::startDiagnosis);
        moved |= advance(diagnosing_, committing_, &Campaign::finishDiagnosis);
      }
      while (!committing_.empty() && commit(committing_.front())) committing_.pop_front();
      if (sinceProgress.milliseconds() > 200) {
        sinceProgress = {};
        listener_.onProgress();
      }
    }
  }

 private:
  using Stage = std::list<Batch>;

  bool advance(Stage& from, Stage& to, bool (Campaign::*step)(Batch&)) {
    if (from.empty() || !(this->*step)(from.front())) return false;
    to.splice(to.end(), from, from.begin());
    return true;
  }

  void submitScans() {
    const LanePool& pool = lanes_.pool();
    while (submitted_ < plan_.ownCases() && pool.backlog() < pool.maxLanes() &&
           submitted_ - totals_.cases < kMaxCasesInFlight) {
      Batch& batch = scanning_.emplace_back();
      batch.number = submitted_ / kBatchCases * plan_.shard.count + plan_.shard.index - 1;
      const uint64_t first = batch.number * kBatchCases;
      ScanJob job{plan_.oracle, plan_.seed, first, std::min(kBatchCases, plan_.cases - first)};
      submitted_ += job.count;
      if (plan_.selection) {
        const auto selected = plan_.selection->find(batch.number);
        // An empty batch still takes its turn, as the lag is counted in batches.
        if (selected == plan_.selection->end()) {
          batch.scan.cases = job.count;
          continue;
        }
        job.given = selected->second;
      }
      batch.scanning = lanes_.submit(std::move(job));
    }
  }

  bool finishScan(Batch& batch) {
    if (!batch.scanning.isPending()) return true;
    if (!batch.scanning.isReady()) return false;
    batch.scan = batch.scanning.take();
    for (Finding& finding : std::exchange(batch.scan.findings, {})) {
      const Result* suspect = finding.find(Status::kSuspect);
      if (suspect == nullptr) {
        batch.scan.findings.push_back(std::move(finding));
      } else if (budget_.admits(suspect->tool, lanes_.pool().stats().toolMs)) {
        batch.settling.emplace_back(
            batch.scan.findings.size(),
            lanes_.submit(SettleJob{plan_.oracle, std::move(finding), hangs_}));
      } else {
        ++totals_.unconfirmedSuspects;
      }
    }
    return true;
  }

  bool settle(Batch& batch) {
    // From the back, so that the places before stay true.
    for (; !batch.settling.empty(); batch.settling.pop_back()) {
      auto& [place, future] = batch.settling.back();
      if (!future.isReady()) return false;
      Settlement settlement = future.take();
      if (settlement.isRepeat) {
        ++totals_.duplicates;
        budget_.refundTimeout();
      }
      for (Finding& finding : settlement.findings) {
        if (finding.find(Status::kTimedOut) != nullptr) hangs_.push_back(settlement.reducedText);
        batch.scan.findings.insert(batch.scan.findings.begin() + place, std::move(finding));
      }
    }
    return true;
  }

  bool isNew(std::unordered_set<uint64_t>& seen, const Finding& finding) {
    if (finding.finalObjections().empty() &&
        plan_.known.covers(finding.finalSource(), finding.finalResults(), finding.finalFamily())) {
      ++totals_.known;
      return false;
    }
    if (plan_.timeMs > 0 && seen.size() >= kMaxRememberedFindings) seen.clear();
    const bool added = seen.insert(fingerprintOf(finding)).second;
    if (!added) ++totals_.duplicates;
    return added;
  }

  static void keepIf(std::vector<Finding>& findings,
                     const std::function<bool(const Finding&)>& keeps) {
    for (Finding& finding : std::exchange(findings, {})) {
      if (keeps(finding)) findings.push_back(std::move(finding));
    }
  }

  bool startDiagnosis(Batch& batch) {
    if (!settle(batch) || signatureMarks_.empty()) return false;
    keepIf(batch.scan.findings, [&](const Finding& finding) { return isNew(seenRaw_, finding); });
    if (plan_.findsCauses && !batch.scan.findings.empty()) {
      DiagnoseJob job{{},
                      plan_.minimize ? Inquiry::kMinimizing : Inquiry::kCampaign,
                      totals_.causes.signatures().asAt(signatureMarks_.front())};
      for (const Finding& finding : batch.scan.findings) job.cases.push_back(finding.observation());
      batch.diagnosing = lanes_.submit(std::move(job));
    }
    signatureMarks_.pop_front();
    return true;
  }

  bool isWanted(const Finding& finding) {
    const std::vector<Problem>& problems = finding.diagnosis->problems;
    CauseBook& book = totals_.causes;
    if (book.areAllKnown(problems)) {
      ++totals_.known;
      return false;
    }
    book.countHits(problems);
    if (book.areAllDoubted(problems)) {
      ++totals_.doubted;
      return false;
    }
    if (plan_.findingsPerCause == 0 || book.admit(problems, plan_.findingsPerCause)) return true;
    ++totals_.capped;
    return false;
  }

  bool finishDiagnosis(Batch& batch) {
    std::vector<Finding>& findings = batch.scan.findings;
    if (batch.diagnosing.isPending()) {
      if (!batch.diagnosing.isReady()) return false;
      Diagnoses reply = batch.diagnosing.take();
      totals_.causes.learn(std::move(reply.discoveries), {0, batch.number * kBatchCases});
      for (size_t index = 0; index < findings.size(); ++index) {
        Finding& finding = findings[index];
        finding.diagnosis = std::move(reply.diagnoses[index]);
        if (listener_.onDiagnosed)
          listener_.onDiagnosed(finding, {batch.number, fingerprintOf(finding)});
      }
      keepIf(findings, [&](const Finding& finding) { return isWanted(finding); });
    }
    signatureMarks_.push_back(totals_.causes.signatures().mark());
    for (const Finding& finding : plan_.minimize ? std::span(findings) : std::span<Finding>()) {
      batch.minimizing.push_back(
          lanes_.submit(MinimizeJob{finding.observation(), *plan_.minimize}));
    }
    return true;
  }

  bool commit(Batch& batch) {
    Scan& scan = batch.scan;
    for (; batch.committed < scan.findings.size(); ++batch.committed) {
      Finding& finding = scan.findings[batch.committed];
      if (plan_.minimize) {
        if (!batch.minimizing[batch.committed].isReady()) return false;
        finding.minimized = batch.minimizing[batch.committed].take();
        if (!isNew(seenMinimized_, finding)) continue;
      }
      listener_.onFinding(finding);
      ++totals_.findings;
      // Writing takes a while, in which no lane should sit idle.
      lanes_.pool().poll(0);
    }
    totals_.cases += scan.cases;
    addTo(totals_.counts, scan.counts);
    addTo(totals_.tags, scan.tags);
    addTo(totals_.specRefs, scan.specRefs);
    return true;
  }

  const CampaignPlan& plan_;
  const Lanes& lanes_;
  const CampaignListener& listener_;
  CampaignTotals& totals_;
  SuspectBudget budget_;
  Stopwatch elapsed_;
  uint64_t submitted_ = 0;
  Stage scanning_;
  Stage settling_;
  Stage diagnosing_;
  Stage committing_;
  // The signatures that each of the next batches may know.
  std::deque<size_t> signatureMarks_;
  // Two sets, because each then fills in the order of the cases, however the lanes interleave.
  std::unordered_set<uint64_t> seenRaw_;
  std::unordered_set<uint64_t> seenMinimized_;
  std::vector<std::string> hangs_;
};

}  // namespace

void runCampaign(const CampaignPlan& plan, const Lanes& lanes, const CampaignListener& listener,
                 CampaignTotals& totals) {
  Campaign(plan, lanes, listener, totals).run();
}

}  // namespace fuzzer
