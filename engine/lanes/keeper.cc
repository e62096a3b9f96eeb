#include "engine/lanes/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include "engine/base/clock.h"
#include "engine/base/error.h"

namespace fuzzer {
namespace {

constexpr int kBusyTickMs = 4;
constexpr int kIdleTickMs = 200;
// A tool that blocks uses no CPU time, so CPU deadlines have this much wall time on top.
constexpr double kBlockedAllowanceMs = 30'000;
constexpr int kMaxDeathsWithoutProgress = 5;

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
  bool startWorker() const {
    killGroup();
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
      const bool idle = journal_->state != JobState::kPosted && sinceStamp_.milliseconds() > 1000;
      poll(watched.data(), watched.size(), idle ? kIdleTickMs : kBusyTickMs);
      if (watched[0].revents != 0) shutDown();
      const bool ended = waitpid(worker, &status, WNOHANG) != 0;
      noteStamp(worker);
      if (ended || watched[1].revents != 0) readErrors();
      if (ended) return status;
      if (stoppedStamp_ == 0 && isOverdue(worker)) {
        stoppedStamp_ = stamp_;
        kill(worker, SIGKILL);
      }
    }
  }

  // A call's clocks start when we first see it, so it gets at least its deadline.
  void noteStamp(pid_t worker) {
    const uint64_t stamp = journal_->callStamp;
    if (stamp == stamp_) return;
    stamp_ = stamp;
    sinceStamp_ = {};
    cpuAtStamp_ = os::cpuMilliseconds(worker).value_or(0);
    errorText_.clear();
  }

  bool inCall() const { return stamp_ % 2 == 1; }

  bool isOverdue(pid_t worker) const {
    const double deadline = journal_->deadlineMs;
    const double waited = sinceStamp_.milliseconds();
    if (!inCall() || waited < deadline) return false;
    return !journal_->deadlineIsCpuTime || waited > 10 * deadline + kBlockedAllowanceMs ||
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
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool killed = signal == SIGKILL || signal == SIGTERM || signal == SIGINT;
    // A Rust panic names the process, which would make each message differ.
    const std::string said =
        replaceAll(trim(errorText_), cat(" (", journal_->worker.load(), ')'), "");
    const std::string message = said.empty() ? os::describeExit(status) : said;
    ++journal_->stats.recoveries;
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
    casualty.durationMs = sinceStamp_.milliseconds();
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

  // A death between calls is nobody's finding, but it must not go on for ever.
  void recordStray(std::string_view message) {
    const std::pair progress(journal_->job, journal_->resultsEnd.load());
    strays_ = progress == progressAtStray_ ? strays_ + 1 : 1;
    progressAtStray_ = progress;
    if (strays_ >= kMaxDeathsWithoutProgress) {
      throw Error("a lane keeps dying between calls to the tools: ", message);
    }
  }

  const Journal& journal_;
  const LaneSetup& setup_;
  os::Pipe errors_;
  std::string errorText_;  // What the worker has printed during this call.
  uint64_t stamp_ = 0;
  uint64_t stoppedStamp_ = 0;
  Stopwatch sinceStamp_;
  double cpuAtStamp_ = 0;
  int strays_ = 0;
  std::pair<uint64_t, size_t> progressAtStray_;
};

}  // namespace

void keepLane(const Journal& journal, const LaneSetup& setup) {
  os::adoptOrphans();
  // A keeper that was killed may have left a call open.
  journal->callStamp += journal->callStamp % 2;
  journal->spare = journal->group = 0;
  Keeper keeper(journal, setup);
  try {
    keeper.run();
  } catch (const Error& error) {
    journal.fail(error.what());
    keeper.shutDown();
  }
}

}  // namespace fuzzer
