#include "engine/campaign/campaign.h"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "engine/base/clock.h"
#include "engine/base/hash.h"
#include "engine/oracle/status.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

constexpr uint64_t kBatchCases = 250;
// How many findings may wait behind a slow one before the lanes stop scanning.
constexpr size_t kMaxWaiting = 20'000;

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

// A place in the order of commits: a finding on its way, or the end of a batch.
struct Slot {
  std::optional<Finding> finding;
  Future<Settlement> settlement;
  Future<MinimizeJob::Reply> minimized;
  std::unique_ptr<Scan> finishedScan;
};

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, const Lanes& lanes, const CampaignListener& listener,
           CampaignTotals& totals)
      : plan_(plan), lanes_(lanes), listener_(listener), totals_(totals), budget_(plan) {}

  void run() {
    Stopwatch sinceProgress;
    while (totals_.cases < plan_.cases) {
      submitScans();
      lanes_.wait();
      for (; !scans_.empty() && scans_.front().isReady(); scans_.pop_front()) {
        enqueue(scans_.front().take());
      }
      for (; !slots_.empty() && commit(slots_.front()); slots_.pop_front()) {
        // Writing takes a while, in which no lane should sit idle.
        lanes_.pool().poll(0);
      }
      if (sinceProgress.milliseconds() > 200) {
        sinceProgress = {};
        listener_.onProgress();
      }
    }
  }

 private:
  void submitScans() {
    const LanePool& pool = lanes_.pool();
    while (submitted_ < plan_.cases && pool.backlog() < pool.maxLanes() &&
           slots_.size() + scans_.size() * kBatchCases / 8 < kMaxWaiting) {
      const uint64_t count = std::min(kBatchCases, plan_.cases - submitted_);
      scans_.push_back(lanes_.submit(ScanJob{plan_.oracle, plan_.seed, submitted_, count}));
      submitted_ += count;
    }
  }

  void enqueue(Scan scan) {
    for (Finding& finding : std::exchange(scan.findings, {})) {
      Slot& slot = slots_.emplace_back();
      const Result* suspect = findStatus(finding.results, Status::kSuspect);
      if (suspect == nullptr) {
        admit(slot, std::move(finding));
      } else if (budget_.admits(suspect->tool, lanes_.pool().stats().toolMs)) {
        slot.settlement = lanes_.submit(SettleJob{plan_.oracle, std::move(finding), hangs_});
      } else {
        ++totals_.unconfirmedSuspects;
      }
    }
    slots_.emplace_back().finishedScan = std::make_unique<Scan>(std::move(scan));
  }

  bool isNew(std::unordered_set<uint64_t>& seen, const Finding& finding) {
    if (plan_.known.covers(finding.finalSource(), finding.finalResults(), finding.finalFamily())) {
      ++totals_.known;
      return false;
    }
    const bool added =
        seen.insert(hashOf(sourceFingerprint(finding.finalSource(), finding.finalResults())))
            .second;
    if (!added) ++totals_.duplicates;
    return added;
  }

  void admit(Slot& slot, Finding finding) {
    if (!isNew(seenRaw_, finding)) return;
    if (plan_.minimize) {
      slot.minimized = lanes_.submit(
          MinimizeJob{{finding.testCase.source, finding.results, finding.family}, *plan_.minimize});
    }
    slot.finding = std::move(finding);
  }

  void settle(Slot& slot, Settlement settlement) {
    if (settlement.isRepeat) {
      ++totals_.duplicates;
      budget_.refundTimeout();
    }
    for (Finding& finding : settlement.findings) {
      if (findStatus(finding.results, Status::kTimedOut) != nullptr) {
        hangs_.push_back(settlement.reducedText);
      }
      admit(slot, std::move(finding));
    }
  }

  // False if the slot still waits for a lane.
  bool commit(Slot& slot) {
    if (slot.settlement.isReady()) settle(slot, slot.settlement.take());
    if (slot.minimized.isReady()) slot.finding->minimized = slot.minimized.take();
    if (slot.settlement.isPending() || slot.minimized.isPending()) return false;
    if (slot.finding && (!plan_.minimize || isNew(seenMinimized_, *slot.finding))) {
      listener_.onFinding(*slot.finding);
      ++totals_.findings;
    }
    if (const Scan* scan = slot.finishedScan.get()) {
      totals_.cases += scan->cases;
      addTo(totals_.counts, scan->counts);
      addTo(totals_.tags, scan->tags);
      addTo(totals_.specRefs, scan->specRefs);
    }
    return true;
  }

  const CampaignPlan& plan_;
  const Lanes& lanes_;
  const CampaignListener& listener_;
  CampaignTotals& totals_;
  SuspectBudget budget_;
  uint64_t submitted_ = 0;
  std::deque<Future<Scan>> scans_;
  std::deque<Slot> slots_;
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
