// Everything about processes that is specific to Linux.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/base/files.h"

namespace fuzzer::os {

// Memory that processes share by its id. Untouched pages cost nothing, and it goes away with its
// last user. System V memory is, unlike a memfd, not subject to the limit on file sizes.
class SharedMemory {
 public:
  static SharedMemory create(size_t size);
  explicit SharedMemory(int id);
  SharedMemory(SharedMemory&& other) noexcept
      : id_(other.id_), data_(std::exchange(other.data_, nullptr)) {}
  ~SharedMemory();

  int id() const { return id_; }
  char* data() const { return data_; }
  // Gives whole pages back to the system. They then read as zeros.
  void release(size_t begin, size_t end) const;

 private:
  int id_;
  char* data_;
};

struct Pipe {
  Pipe();
  Descriptor readEnd;
  Descriptor writeEnd;
};

std::pair<Descriptor, Descriptor> socketPair();

struct Spawn {
  std::vector<std::string> command;      // Looked up in PATH.
  std::vector<std::string> environment;  // "NAME=value" sets, and "NAME" unsets.
  // The child's descriptor i is our descriptors[i], or /dev/null for -1.
  std::vector<int> descriptors;
  bool leadsGroup = false;  // In a process group of its own, out of reach of Ctrl-C.
};

// Node hangs as it boots if it is refused its threads.
inline constexpr double kBootPatienceMs = 20'000;

// Starts a program with default signal handling, without copying this process.
pid_t spawn(const Spawn& what);
// Waits for a child to end, and returns its wait status.
int reap(pid_t child);
// Likewise for one that has been told to end. It is woken if stopped, and killed if it lingers.
int reapOrKill(pid_t child, double patienceMs);
// "exit code 3" or "SIGSEGV".
std::string describeExit(int waitStatus);
// What a process that has ended left in a pipe that does not block, trimmed.
std::string lastWords(int pipe);
// Becomes readable when the process ends. Empty before Linux 5.3.
Descriptor watchProcess(pid_t process);
// The processes with an option `NAME=PATH` whose path is below this folder.
std::vector<pid_t> processesUsing(const fs::path& folder);

// `fork`, with the pages that V8 has marked as not to be inherited.
pid_t forkWithAllMemory();
// Orphans below this process become its children.
void adoptOrphans();
// Asks for a signal each time that this process loses a parent.
void signalOnOrphaning(int signal);
void disableCoreDumps();

std::optional<double> cpuMilliseconds(pid_t process);
size_t residentBytes();
// The cores that this process may run on.
size_t availableCores();
fs::path ownExecutable();

}  // namespace fuzzer::os
