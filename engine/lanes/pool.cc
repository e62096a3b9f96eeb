#include "engine/lanes/pool.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/wire.h"
#include "engine/lanes/shortage.h"
#include "engine/lanes/signals.h"

namespace fuzzer {
namespace {

constexpr double kKeeperEndsWithinMs = 10'000;
constexpr double kNudgeKeeperEveryMs = 250;

}  // namespace

class LanePool::Lane {
 public:
  Lane(const LaneSetup& setup, const Service* service)
      : setup_(setup), service_(service), journal_(Journal::create(wire::encode(setup))) {
    start();
  }

  ~Lane() {
    hangUp();
    // One that is still booting has started nothing, and would notice only afterwards.
    if (keeper_ != 0 && journal_->keeper != keeper_) kill(keeper_, SIGKILL);
    if (keeper_ != 0) reapKeeper();
  }

  // The keeper sees this, ends the lane's other processes and exits.
  void hangUp() { socket_ = Descriptor(); }

  int socket() const { return socket_.get(); }
  bool isBusy() const { return reply_ != nullptr; }
  const LaneStats& stats() const { return journal_->stats; }

  void post(std::string_view job, Reply reply) {
    reply_ = std::move(reply);
    throwIfFailed();
    journal_.post(job);
    ring(socket());
  }

  // A keeper that someone has stopped would enforce no deadline.
  void nudge() {
    if (keeper_ == 0 || sinceNudge_.milliseconds() < kNudgeKeeperEveryMs) return;
    sinceNudge_ = {};
    kill(keeper_, SIGCONT);
    // Counted and not timed, as the whole run may have been suspended.
    if (journal_->keeper != keeper_ &&
        ++nudgesInBoot_ * kNudgeKeeperEveryMs > os::kBootPatienceMs) {
      throw Error("a lane hangs as it starts", noteOnLimits());
    }
  }

  void onRing() {
    const bool alive = awaitRing(socket());
    throwIfFailed();
    if (isBusy() && journal_->state == JobState::kAnswered) {
      *std::exchange(reply_, nullptr) = journal_.reply();
    }
    if (!alive) restart();
  }

 private:
  void throwIfFailed() const {
    if (journal_->state == JobState::kFailed) throw Error(journal_->failure.get(), noteOnLimits());
  }

  // Returns its wait status. One that did not exit by itself has left its group to us.
  int reapKeeper() {
    const int status = os::reapOrKill(std::exchange(keeper_, 0), kKeeperEndsWithinMs);
    if (const pid_t group = journal_->group.exchange(0); group != 0 && status != 0)
      kill(-group, SIGKILL);
    return status;
  }

  // The job goes on from the journal.
  void restart() {
    const int status = reapKeeper();
    // While Node boots, a signal from outside looks like a fault of its own.
    const int limit = os::wasKilled(status) ? kMaxKillsWithoutProgress : kMaxDeathsWithoutProgress;
    if (WIFSIGNALED(status) && restarts_.add(*journal_) < limit) {
      start();
      return;
    }
    const std::string said = os::lastWords(errors_.get());
    throw Error("a lane ended with ", os::describeExit(status), said.empty() ? "" : ":\n", said,
                noteOnLimits());
  }

  void start() {
    auto [ours, theirs] = os::socketPair();
    os::Pipe errors;
    fcntl(errors.readEnd.get(), F_SETFL, O_NONBLOCK);
    std::vector<std::string> environment = {cat(kLaneVariable, '=', journal_.id()),
                                            "RUST_BACKTRACE=0"};
    // The user's options may start threads, or an inspector; the user's own modules may need them.
    if (setup_.recoversByFork()) environment.emplace_back("NODE_OPTIONS");
    if (service_ != nullptr)
      environment.push_back(cat(kServiceVariable, '=', service_->address().string()));
    keeper_ = os::spawn({.command = setup_.command,
                         .environment = environment,
                         .descriptors = {-1, -1, errors.writeEnd.get(), theirs.get()},
                         .leadsGroup = true});
    nudgesInBoot_ = 0;
    socket_ = std::move(ours);
    errors_ = std::move(errors.readEnd);
  }

  const LaneSetup& setup_;
  const Service* service_;
  Journal journal_;
  pid_t keeper_ = 0;
  Descriptor socket_;
  Descriptor errors_;
  Stopwatch sinceNudge_;
  int nudgesInBoot_ = 0;
  Setbacks restarts_;
  Reply reply_;  // Of the job that the lane is running.
};

LanePool::LanePool(LaneSetup setup, size_t maxLanes)
    : setup_(std::move(setup)), maxLanes_(maxLanes) {
  if (!setup_.service.command.empty()) service_ = std::make_unique<Service>(setup_.service);
}

LanePool::~LanePool() {
  for (const auto& lane : lanes_) lane->hangUp();
}

LanePool::Reply LanePool::submit(std::string job) {
  auto reply = std::make_shared<Reply::element_type>();
  queue_.push_back({std::move(job), reply});
  dispatch();
  return reply;
}

LanePool::Reply LanePool::submitOnce(const std::string& job) {
  Reply& reply = remembered_[job];
  if (!reply) reply = submit(job);
  return reply;
}

void LanePool::dispatch() {
  for (size_t index = 0; index < maxLanes_ && !queue_.empty(); ++index) {
    if (index == lanes_.size()) lanes_.push_back(std::make_unique<Lane>(setup_, service_.get()));
    if (lanes_[index]->isBusy()) continue;
    lanes_[index]->post(queue_.front().job, queue_.front().reply);
    queue_.pop_front();
  }
}

void LanePool::poll(int timeoutMs) {
  if (service_) service_->keepAlive();
  std::vector<pollfd> sockets;
  sockets.reserve(lanes_.size());
  for (const auto& lane : lanes_) {
    lane->nudge();
    sockets.push_back({lane->socket(), POLLIN, 0});
  }
  if (::poll(sockets.data(), sockets.size(), timeoutMs) < 0 && errno != EINTR)
    throw systemError("cannot wait for the lanes");
  for (size_t index = 0; index < sockets.size(); ++index) {
    if (sockets[index].revents != 0) lanes_[index]->onRing();
  }
  dispatch();
}

bool LanePool::isIdle() const {
  return queue_.empty() && std::ranges::none_of(lanes_, &Lane::isBusy);
}

LaneStats LanePool::stats() const {
  LaneStats total;
  for (const auto& lane : lanes_) {
    const LaneStats& stats = lane->stats();
    total.recoveries += stats.recoveries;
    total.missedDeadlines += stats.missedDeadlines;
    total.forks += stats.forks;
    total.toolMs += stats.toolMs;
    total.peakResidentBytes = std::max(total.peakResidentBytes, stats.peakResidentBytes);
  }
  total.recoveries -= origin_.recoveries;
  total.missedDeadlines -= origin_.missedDeadlines;
  total.forks -= origin_.forks;
  total.toolMs -= origin_.toolMs;
  return total;
}

void LanePool::restartStats() {
  origin_ = {};
  origin_ = stats();
}

}  // namespace fuzzer
