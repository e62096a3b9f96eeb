#include "engine/lanes/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <optional>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/lanes/shortage.h"
#include "engine/lanes/signals.h"

namespace fuzzer {
namespace {

constexpr int kBusyTickMs = 4;
constexpr int kIdleTickMs = 200;
// A tool that blocks uses no CPU time, so CPU deadlines have this much wall time on top.
constexpr double kBlockedAllowanceMs = 30'000;
// If a tick takes longer, we were stopped, frozen or starved, and most likely so was the tool.
constexpr double kLongestTickMs = 25;
constexpr double kNudgeEveryMs = 20;

class Keeper {
 public:
  Keeper(const Journal& journal, const LaneSetup& setup) : journal_(journal), setup_(setup) {
    fcntl(errors_.readEnd.get(), F_SETFL, O_NONBLOCK);
  }

  void run() {
    while (wakeSpare() || startWorker()) {
      const int status = watchWorker();
      while (waitpid(-1, nullptr, WNOHANG) > 0) {
      }
      record(status);
    }
  }

  [[noreturn]] void shutDown() const {
    killGroup();
    // Reaps what was killed, but does not wait for a daemon that a tool has started.
    while (journal_->group != 0 && waitpid(-journal_->group, nullptr, 0) > 0) {
    }
    _exit(0);
  }

 private:
  void killGroup() const {
    if (journal_->group != 0) kill(-journal_->group, SIGKILL);
  }

  bool wakeSpare() const {
    const pid_t spare = journal_->spare.exchange(0);
    if (spare == 0 || waitpid(spare, nullptr, WNOHANG) != 0) return false;
    journal_->worker = spare;
    kill(spare, kWakeSignal);
    return true;
  }

  // False in the child.
  bool startWorker() {
    killGroup();
    if (!setup_.recoversByFork()) bootStamp_ = journal_->callStamp;
    const pid_t worker =
        setup_.recoversByFork()
            ? os::forkWithAllMemory()
            : os::spawn({.command = setup_.command,
                         .environment = {cat(kLaneVariable, '=', journal_.id(), "worker")},
                         .descriptors = {-1, -1, errors_.writeEnd.get(), kLaneSocket},
                         .leadsGroup = true});
    if (worker < 0) throw systemError("cannot start a lane's worker");
    setpgid(worker, worker);
    if (worker == 0) {
      dup2(errors_.writeEnd.get(), STDERR_FILENO);
      return false;
    }
    journal_->worker = journal_->group = worker;
    return true;
  }

  // Returns the worker's wait status.
  int watchWorker() {
    const pid_t worker = journal_->worker;
    const Descriptor ending = os::watchProcess(worker);
    stoppedStamp_ = 0;
    for (int status = 0;;) {
      std::array<pollfd, 3> watched{{{kLaneSocket, POLLRDHUP, 0},
                                     {errors_.readEnd.get(), POLLIN, 0},
                                     {ending.get(), POLLIN, 0}}};
      const bool idle = journal_->state != JobState::kPosted && waitedMs_ > 1000;
      poll(watched.data(), watched.size(), idle ? kIdleTickMs : kBusyTickMs);
      if (watched[0].revents != 0) shutDown();
      const bool ended = wait4(worker, &status, WNOHANG, &usage_) != 0;
      noteStamp(worker);
      if (ended || watched[1].revents != 0) readErrors();
      if (ended) return status;
      nudge();
      if (bootStamp_ == stamp_ && waitedMs_ > os::kBootPatienceMs)
        throw Error("a lane's worker hangs as it starts");
      if (stoppedStamp_ == 0 && isOverdue(worker)) {
        stoppedStamp_ = stamp_;
        kill(worker, SIGKILL);
      }
    }
  }

  // A call's clocks start when we first see it, so it gets at least its deadline.
  void noteStamp(pid_t worker) {
    waitedMs_ += std::min(std::exchange(sinceTick_, {}).milliseconds(), kLongestTickMs);
    const uint64_t stamp = journal_->callStamp;
    if (stamp == stamp_) return;
    stamp_ = stamp;
    waitedMs_ = nudgedAtMs_ = 0;
    cpuAtStamp_ = os::cpuMilliseconds(worker).value_or(0);
    errorText_.clear();
  }

  // A process that someone has stopped would pass for a tool that hangs, or stall the run.
  void nudge() {
    if (waitedMs_ - nudgedAtMs_ < kNudgeEveryMs) return;
    nudgedAtMs_ = waitedMs_;
    kill(-journal_->group, SIGCONT);
  }

  bool inCall() const { return stamp_ % 2 == 1; }

  bool isOverdue(pid_t worker) const {
    const double deadline = journal_->deadlineMs;
    if (!inCall() || waitedMs_ < deadline) return false;
    return !journal_->deadlineIsCpuTime || waitedMs_ > 10 * deadline + kBlockedAllowanceMs ||
           os::cpuMilliseconds(worker).value_or(0) - cpuAtStamp_ >= deadline;
  }

  void readErrors() {
    // One pipeful at a time, so that a tool that prints for ever still meets its deadline.
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(errors_.readEnd.get(), chunk.data(), chunk.size());
    if (count > 0 && errorText_.size() < chunk.size()) errorText_.append(chunk.data(), count);
  }

  void record(int status) {
    const bool overdue = stoppedStamp_ != 0 && stoppedStamp_ == stamp_;
    const bool killed = os::wasKilled(status);
    // A Rust panic names the process, which would make each message differ.
    const std::string said =
        replaceAll(trim(errorText_), cat(" (", journal_->worker.load(), ')'), "");
    const std::string message = said.empty() ? os::describeExit(status) : said;
    ++journal_->stats.recoveries;
    if (killed && stoppedStamp_ == 0) recordKill(status);
    if (!inCall()) {
      if (!killed) recordStray(message);
    } else if (const int adapter = journal_->loadingAdapter; adapter < 0) {
      recordCasualty(overdue, killed, message);
    } else if (overdue || !killed) {
      throw Error("the adapter ", setup_.adapters[adapter].name,
                  " could not start: ", overdue ? "it did not answer in time" : message);
    }
    journal_->callStamp = stamp_ + (inCall() ? 1 : 2);
  }

  void recordCasualty(bool overdue, bool killed, std::string_view message) const {
    Casualty& casualty = journal_->casualty;
    if (casualty.job != journal_->job || casualty.position != journal_->callPosition) {
      casualty = {.job = journal_->job, .position = journal_->callPosition};
    }
    casualty.durationMs = waitedMs_;
    casualty.message.set(message);
    if (overdue) {
      ++casualty.missedDeadlines;
      ++journal_->stats.missedDeadlines;
    } else if (!killed) {
      ++casualty.deaths;
    } else if (stoppedStamp_ == 0) {
      ++casualty.kills;
    }
  }

  void recordKill(int status) {
    // It shows that someone is killing, whatever the tools do.
    if (!inCall() || journal_->loadingAdapter >= 0) journal_->casualty.kills = 0;
    const uint64_t before = std::exchange(outOfMemoryKills_, outOfMemoryKills());
    const bool wasGreedy = (static_cast<size_t>(usage_.ru_maxrss) << 10) >
                           journal_->stats.peakResidentBytes + fairMemoryFor(0);
    if (outOfMemoryKills_ > before && !wasGreedy &&
        starvations_.add(*journal_) >= kMaxDeathsWithoutProgress)
      throw Error("out of memory: the kernel keeps killing a lane; try fewer --jobs");
    if (kills_.add(*journal_) >= kMaxKillsWithoutProgress)
      throw Error("something keeps killing a lane, with ", os::describeExit(status));
  }

  // A death between calls is nobody's finding, but it must not go on for ever.
  void recordStray(std::string_view message) {
    if (strays_.add(*journal_) >= kMaxDeathsWithoutProgress)
      throw Error("a lane keeps dying between calls to the tools: ", message);
  }

  const Journal& journal_;
  const LaneSetup& setup_;
  os::Pipe errors_;
  std::string errorText_;  // What the worker has printed during this call.
  uint64_t stamp_ = 0;
  uint64_t stoppedStamp_ = 0;
  std::optional<uint64_t> bootStamp_;  // That a cold worker finds, and changes as it loads a tool.
  Stopwatch sinceTick_;
  double waitedMs_ = 0;  // Since the stamp changed, while we were there to see it.
  double nudgedAtMs_ = 0;
  double cpuAtStamp_ = 0;
  rusage usage_{};  // Of the last worker that ended.
  uint64_t outOfMemoryKills_ = outOfMemoryKills();
  Setbacks strays_;
  Setbacks kills_;
  Setbacks starvations_;
};

}  // namespace

void keepLane(const Journal& journal, const LaneSetup& setup) {
  os::adoptOrphans();
  // A keeper that was killed may have left a call open.
  journal->callStamp += journal->callStamp % 2;
  journal->spare = journal->group = 0;
  // If someone has stopped us, we must still wake to see that the supervisor is gone.
  os::signalOnOrphaning(SIGCONT);
  journal->keeper = getpid();
  Keeper keeper(journal, setup);
  try {
    keeper.run();
  } catch (const Error& error) {
    journal.fail(error.what());
    keeper.shutDown();
  }
}

void dieWithKeeper(const Journal& journal) {
  os::signalOnOrphaning(SIGKILL);
  // The signal does not come for a parent that has died already.
  if (getppid() != journal->keeper) _exit(0);
}

}  // namespace fuzzer
