#include "engine/lanes/signals.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace fuzzer::os {
namespace {

std::array<struct sigaction, NSIG> earlierActions;

// Calls only what is async-signal-safe.
void onFatalSignal(int signal, siginfo_t* info, void* context) {
  const bool wasSent =
      info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL;
  if (wasSent && info->si_pid != getpid()) raise(SIGKILL);
  const struct sigaction& earlier = earlierActions[signal];
  // V8 makes an exception of a fault in WebAssembly, for which it needs the context.
  if (earlier.sa_handler != SIG_DFL && (earlier.sa_flags & SA_SIGINFO) != 0 &&
      (earlier.sa_flags & SA_RESETHAND) == 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    sigaction(signal, &earlier, nullptr);
    raise(signal);
  }
}

}  // namespace

void takeForeignSignalsAsKills() {
  struct sigaction action = {};
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE,
                           SIGSEGV, SIGUSR2, SIGALRM, SIGTERM, SIGVTALRM, SIGPWR, SIGSYS}) {
    sigaction(signal, nullptr, &earlierActions[signal]);
    if (earlierActions[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

bool isKillSignal(int signal) {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
         signal == SIGQUIT || signal == SIGXCPU;
}

bool wasKilled(int waitStatus) {
  return WIFSIGNALED(waitStatus) && isKillSignal(WTERMSIG(waitStatus));
}

}  // namespace fuzzer::os
