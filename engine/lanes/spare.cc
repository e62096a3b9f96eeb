#include "engine/lanes/spare.h"

#include <algorithm>

#include "engine/lanes/keeper.h"

namespace fuzzer {
namespace {

// A death loses what the JIT has learned since the spare was made, and each new spare costs a
// copy of every page that is written next. The JIT learns ever more slowly, so the time between
// spares grows, from this, with the root of the process's age.
constexpr double kFirstRenewalMs = 60;

}  // namespace

bool SpareKeeping::isDue() const {
  if (journal_->spare == 0 && journal_->stats.recoveries > 0) return true;
  const double sinceMs = journal_->stats.toolMs - journal_->toolMsAtLastSpare;
  return sinceMs * sinceMs >= kFirstRenewalMs * std::max(ownToolMs_, kFirstRenewalMs);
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
