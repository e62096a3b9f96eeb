#include "engine/lanes/spare.h"

#include <algorithm>

#include "engine/lanes/keeper.h"

namespace fuzzer {
namespace {

// A death loses what the JIT has learned since the spare was made, and each new spare costs a
// copy of every page that is written next. So renew often while young, and then about as often as
// the tools die: with rarer spares, the same functions are compiled after every death.
constexpr double kYoungRenewalMs = 60;
constexpr double kMinOldRenewalMs = 750;
constexpr double kMaxOldRenewalMs = 10'000;
constexpr double kRenewalShareOfAge = 0.25;

}  // namespace

bool SpareKeeping::isDue() const {
  const LaneStats& stats = journal_->stats;
  if (journal_->spare == 0 && stats.recoveries > 0) return true;
  // Each death is tried twice.
  const double msPerDeath = 2 * stats.toolMs / static_cast<double>(stats.recoveries + 1);
  return stats.toolMs - journal_->toolMsAtLastSpare >=
         std::clamp(ownToolMs_ * kRenewalShareOfAge, kYoungRenewalMs,
                    std::clamp(msPerDeath, kMinOldRenewalMs, kMaxOldRenewalMs));
}

bool SpareKeeping::renew() const {
  const pid_t old = journal_->spare.exchange(0);
  if (old != 0) {
    kill(old, SIGKILL);
    os::reap(old);
  }
  if (old != 0 || journal_->stats.recoveries == 0) {
    journal_->toolMsAtLastSpare = journal_->stats.toolMs;
  }
  ++journal_->stats.forks;

  // Blocked before the fork, so that a wake-up waits for a spare that is not yet asleep.
  sigset_t wake;
  sigemptyset(&wake);
  sigaddset(&wake, kWakeSignal);
  sigprocmask(SIG_BLOCK, &wake, nullptr);
  const pid_t parent = getpid();
  const pid_t spare = os::forkWithAllMemory();
  if (spare != 0) {
    // If the fork failed, the keeper will start a fresh worker instead.
    journal_->spare = std::max(spare, 0);
    return false;
  }
  os::signalOnOrphaning(kWakeSignal);
  while (journal_->worker != getpid()) {
    if (const pid_t now = getppid(); now != parent && now != journal_->keeper) _exit(0);
    sigwaitinfo(&wake, nullptr);
  }
  dieWithKeeper(journal_);
  return true;
}

}  // namespace fuzzer
