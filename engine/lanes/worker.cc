#include "engine/lanes/worker.h"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/wire.h"
#include "engine/lanes/child.h"
#include "engine/lanes/journal.h"
#include "engine/lanes/keeper.h"
#include "engine/lanes/service.h"
#include "engine/lanes/shortage.h"
#include "engine/lanes/signals.h"
#include "engine/lanes/spare.h"

namespace fuzzer {
namespace {

constexpr double kLoadDeadlineMs = 15'000;
constexpr double kShortCpuDeadlineMs = 25;
constexpr double kShortWallDeadlineMs = 250;
// Prettier, the slowest of our tools, needs a fifth of this on real stylesheets.
constexpr double kDeadlineMsPerByte = 0.01;
// A tool that kills itself, or takes all memory, looks like any kill from outside, except that it
// comes back in each attempt and in no pause between them.
constexpr uint32_t kKillsThatMakeACrash = 10;
constexpr size_t kLeakAllowance = size_t{1} << 30;

// Unwinds a job that was finished while this process slept as the spare.
struct JobIsOver {};

class MissingAdapter final : public Adapter {
 public:
  explicit MissingAdapter(std::string reason) : reason_(std::move(reason)) {}
  Result run(Operation /*operation*/, std::string_view /*source*/,
             std::string_view /*options*/) override {
    return {Status::kUnsupported, reason_};
  }
  Release release() const override { return {}; }

 private:
  std::string reason_;
};

class Worker final : public Runner {
 public:
  Worker(LaneHost& host, const Journal& journal, const LaneSetup& setup)
      : host_(host), journal_(journal), setup_(setup), spares_(journal) {}

  const std::vector<AdapterSpec>& adapters() const override { return setup_.adapters; }

  bool offers(size_t adapter, Operation operation) const override {
    return adapters_[adapter]->offers(operation);
  }

  LaneDescription loadAdapters() {
    LaneDescription description{host_.runtimeVersion()};
    std::string failures;
    for (const AdapterSpec& spec : setup_.adapters) {
      journal_->loadingAdapter = static_cast<int>(adapters_.size());
      beginCall(kLoadDeadlineMs + static_cast<double>(setup_.timeoutMs), false);
      try {
        adapters_.push_back(host_.load(spec));
      } catch (const Error& error) {
        adapters_.push_back(std::make_unique<MissingAdapter>(error.what()));
      }
      Adapter& adapter = *adapters_.back();
      const auto& [operation, source, options] = setup_.smoke;
      const Result smoke =
          setup_.needsAllTools
              ? adapter.run(spec.role == Role::kParser ? Operation::kOutline : operation, source,
                            options)
              : Result{};
      if (setup_.loadsFormatters) adapter.run(Operation::kFormat, source, "");
      endCall();
      description.releases.push_back(adapter.release());
      if (smoke.status != Status::kAccepted) {
        failures +=
            cat("\n  ", spec.name, ": ", nameOf(smoke.status), ": ", firstLine(smoke.message));
      }
    }
    journal_->loadingAdapter = -1;
    if (!failures.empty())
      throw Error("every adapter must ",
                  setup_.smoke.operation == Operation::kParse ? "accept a trivial rule"
                                                              : "sanitize a trivial fragment",
                  ", but:", failures);
    return description;
  }

  void serve(const JobHandler& handle) {
    memoryLimit_ = os::residentBytes() + kLeakAllowance;
    hadRoom_ = hasRoomFor(2 * fairMemoryFor(0));
    for (;;) {
      // Also for the sake of a predecessor that died between answering and ringing.
      ring(kLaneSocket);
      while (journal_->state != JobState::kPosted) {
        if (!awaitRing(kLaneSocket)) return;
      }
      job_ = journal_->job;
      position_ = journal_->jobEnd;
      try {
        journal_.answer(handle(journal_.job(), *this));
      } catch (const JobIsOver&) {
        continue;
      }
    }
  }

  Result run(const Call& call) override {
    Result result = resultOf(call);
    followsSuspect_ = result.status == Status::kSuspect;
    return result;
  }

  std::string ask(std::string_view request) override {
    const uint64_t check = ~request.size();
    if (position_ != journal_->resultsEnd) return recall<std::string>(check);
    std::string answer = service_.ask(request);
    append(check, answer);
    return answer;
  }

 private:
  Result resultOf(const Call& call) {
    while (position_ == journal_->resultsEnd) {
      if (auto verdict = verdictOnCasualty(call)) return record(call, std::move(*verdict));
      if (!forks_ || !spares_.isDue() || !spares_.renew()) return record(call, attempt(call));
      host_.afterFork();
      service_.hangUp();
      // In this order: the supervisor counts a job before it posts it.
      if (journal_->state != JobState::kPosted || journal_->job != job_) throw JobIsOver();
    }
    return recall<Result>(checkOf(call));
  }

  template <class Entry>
  Entry recall(uint64_t check) {
    std::string_view results = journal_.resultsFrom(position_);
    const size_t available = results.size();
    if (wire::take<uint64_t>(results) != check) {
      throw Error("internal error: a job made other calls when it was run again");
    }
    auto entry = wire::take<Entry>(results);
    position_ += available - results.size();
    return entry;
  }

  template <class Entry>
  void append(uint64_t check, const Entry& entry) {
    entry_.clear();
    wire::write(entry_, check);
    wire::write(entry_, entry);
    journal_.appendResult(entry_);
    position_ += entry_.size();
  }

  static uint64_t checkOf(const Call& call) { return call.source.size() << 16 | call.adapter; }

  // A tool that leaks gets a fresh process. The spare has the same leak, so it goes too.
  void retireIfLeaking() {
    if (journal_->stats.toolMs < nextMemoryCheckMs_) return;
    nextMemoryCheckMs_ = journal_->stats.toolMs + 100;
    const size_t resident = os::residentBytes();
    journal_->stats.peakResidentBytes = std::max(journal_->stats.peakResidentBytes, resident);
    if (resident > memoryLimit_ || (hadRoom_ && !hasRoomFor(fairMemoryFor(0)))) kill(0, SIGKILL);
  }

  // Gives whoever kills from outside a better chance to do so between calls than in one.
  void pauseIfKilledOften() const {
    if (const Casualty* past = casualty(); past != nullptr && past->kills >= 2)
      std::this_thread::sleep_for(
          std::chrono::duration<double, std::milli>(4 * past->durationMs + 10));
  }

  double timeoutMs(const Call& call) const {
    if (setup_.timeoutMs != 0) return static_cast<double>(setup_.timeoutMs);
    // Whole seconds, so that the message is the same for all small inputs.
    const auto extraSeconds = static_cast<uint64_t>(sizeAllowanceMs(call) / 1000);
    return static_cast<double>(kDefaultTimeoutMs + extraSeconds * 1000);
  }

  static double sizeAllowanceMs(const Call& call) {
    return static_cast<double>(call.source.size()) * kDeadlineMsPerByte;
  }

  double deadlineMs(const Call& call) const {
    if (call.patience == Patience::kFull) return timeoutMs(call);
    const double base = forks_ ? kShortCpuDeadlineMs : kShortWallDeadlineMs;
    // A spare may have been made just before a long pause of V8's. Every copy of it then pauses in
    // its first call, until one is given the time.
    const bool mayBeStuck = forks_ && followsSuspect_ && casualty() != nullptr;
    const double slack = journal_->slack * (mayBeStuck ? 4 : 1);
    return std::min(timeoutMs(call), base * slack + sizeAllowanceMs(call));
  }

  const Casualty* casualty() const {
    const Casualty& last = journal_->casualty;
    return last.job == job_ && last.position == position_ ? &last : nullptr;
  }

  // The result that earlier attempts have earned. Each after the first was alone in its process.
  std::optional<Result> verdictOnCasualty(const Call& call) const {
    const Casualty* past = casualty();
    if (past == nullptr) return std::nullopt;
    Result result{.durationMs = past->durationMs};
    if (past->deaths >= 2 || past->kills >= kKillsThatMakeACrash) {
      result.status = Status::kCrashed;
      result.message = past->message.get();
    } else if (past->missedDeadlines < (call.patience == Patience::kShort ? 2U : 1U)) {
      return std::nullopt;
    } else if (call.patience == Patience::kFull) {
      result.status = Status::kTimedOut;
      result.message = cat("Timed out after ", fixed(timeoutMs(call), 0), "ms");
    } else {
      result.status = Status::kSuspect;
    }
    return result;
  }

  void beginCall(double deadlineMs, bool isCpuTime) const {
    journal_->callPosition.store(position_, std::memory_order_relaxed);
    journal_->deadlineMs.store(deadlineMs, std::memory_order_relaxed);
    journal_->deadlineIsCpuTime.store(isCpuTime, std::memory_order_relaxed);
    ++journal_->callStamp;
  }

  void endCall() const { ++journal_->callStamp; }

  Result attempt(const Call& call) {
    retireIfLeaking();
    pauseIfKilledOften();
    beginCall(deadlineMs(call), forks_);
    const Stopwatch stopwatch;
    Result result = adapters_[call.adapter]->run(call.operation, call.source, call.options);
    result.durationMs = stopwatch.milliseconds();
    endCall();
    journal_->stats.toolMs += result.durationMs;
    spares_.addWork(result.durationMs);
    if (const Casualty* past = casualty(); past != nullptr && past->missedDeadlines > 0) {
      journal_->slack = std::min(journal_->slack * 1.25, 8.0);
    }
    return result;
  }

  Result record(const Call& call, Result result) {
    result.tool = setup_.adapters[call.adapter].name;
    result.operation = call.operation;
    if (result.status == Status::kCrashed || result.status == Status::kTimedOut) {
      if (const std::string lack = shortageBehind(result.message, call.source); !lack.empty())
        throw Error(result.tool,
                    " failed for want of resources, which is no bug of its own: ", lack);
    }
    if (!call.keepsOutput) result.output.reset();
    append(checkOf(call), result);
    return result;
  }

  LaneHost& host_;
  const Journal& journal_;
  const LaneSetup& setup_;
  bool forks_ = setup_.recoversByFork();
  SpareKeeping spares_;
  ServiceClient service_;
  std::vector<std::unique_ptr<Adapter>> adapters_;
  uint64_t job_ = 0;
  size_t position_ = 0;  // Of the next call's result in the journal.
  bool followsSuspect_ = false;
  std::string entry_;
  size_t memoryLimit_ = 0;
  bool hadRoom_ = false;
  double nextMemoryCheckMs_ = 0;
};

}  // namespace

void runLane(LaneHost& host, MakeJobHandler makeJobHandler) {
  const char* variable = std::getenv(kLaneVariable);
  if (variable == nullptr) throw Error("only css-fuzzer itself can start a lane");
  const Journal journal(std::stoi(variable));
  const auto setup = wire::decode<LaneSetup>(journal.setup());
  os::disableCoreDumps();
  os::takeForeignSignalsAsKills();
  fcntl(kLaneSocket, F_SETFD, FD_CLOEXEC);
  try {
    if (!contains(variable, "worker")) {
      keepLane(journal, setup);
      host.afterFork();
    }
    dieWithKeeper(journal);
    Worker worker(host, journal, setup);
    worker.serve(makeJobHandler(setup, worker.loadAdapters()));
  } catch (const ChildKilled&) {
    // The keeper then deals with it as with any other kill.
    raise(SIGKILL);
  } catch (const std::exception& error) {
    journal.fail(reasonOf(error));
    ring(kLaneSocket);
    while (awaitRing(kLaneSocket)) {
    }
  }
  _exit(0);
}

}  // namespace fuzzer
