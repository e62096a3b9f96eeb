// Telling what was done to a process from what it did itself.
#pragma once

namespace fuzzer::os {

// From now on, and in its forks, this process dies of SIGKILL when another one sends it a signal
// that would end it. So a SIGSEGV or SIGABRT in its wait status is its own doing.
void takeForeignSignalsAsKills();

// Whether this signal is how a user or the system ends a process, and no sign of a fault in it.
bool isKillSignal(int signal);
// Whether a process with this wait status died of such a signal.
bool wasKilled(int waitStatus);

}  // namespace fuzzer::os
