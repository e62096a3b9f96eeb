#include "engine/lanes/linux.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <fstream>

#include "engine/base/clock.h"
#include "engine/base/error.h"

namespace fuzzer::os {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& changes) {
  const auto nameOf = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::count(changes, nameOf(*entry), nameOf) == 0) entries.emplace_back(*entry);
  }
  for (const std::string& change : changes) {
    if (contains(change, "=")) entries.push_back(change);
  }
  return entries;
}

}  // namespace

SharedMemory SharedMemory::create(size_t size) {
  const int id = shmget(IPC_PRIVATE, size, IPC_CREAT | SHM_NORESERVE | 0600);
  if (id < 0) throw systemError("cannot create shared memory for a lane");
  // Linux lets others attach to a segment that is marked for removal, for as long as it lives.
  const auto remove = [](const int* segment) { shmctl(*segment, IPC_RMID, nullptr); };
  const std::unique_ptr<const int, decltype(remove)> removal(&id, remove);
  return SharedMemory(id);
}

SharedMemory::SharedMemory(int id) : id_(id), data_(static_cast<char*>(shmat(id, nullptr, 0))) {
  if (data_ == MAP_FAILED) throw systemError("cannot map a lane's shared memory");
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) shmdt(data_);
}

void SharedMemory::release(size_t begin, size_t end) const {
  madvise(data_ + begin, end - begin, MADV_REMOVE);
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw systemError("cannot open a pipe");
  readEnd = Descriptor(ends[0]);
  writeEnd = Descriptor(ends[1]);
}

std::pair<Descriptor, Descriptor> socketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw systemError("cannot open a socket");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

pid_t spawn(const Spawn& what) {
  // Copies above the targets, so that placing one descriptor cannot overwrite the next.
  const int count = static_cast<int>(what.descriptors.size());
  std::vector<Descriptor> copies;
  for (const int source : what.descriptors) {
    copies.emplace_back(source < 0 ? -1 : fcntl(source, F_DUPFD_CLOEXEC, count));
    if (source >= 0 && !copies.back()) throw systemError("cannot start ", what.command[0]);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < count; ++target) {
    if (copies[target]) {
      posix_spawn_file_actions_adddup2(&actions, copies[target].get(), target);
    } else {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (what.leadsGroup ? POSIX_SPAWN_SETPGROUP : 0));
  auto command = what.command;
  auto environment = environmentWith(what.environment);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command[0].c_str(), &actions, &attributes,
                                   pointersTo(command).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw systemError("cannot start ", command[0]);
  return child;
}

int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

int reapOrKill(pid_t child, double patienceMs) {
  const Descriptor ending = watchProcess(child);
  for (const Stopwatch waited; waited.milliseconds() < patienceMs;) {
    if (int status = 0; waitpid(child, &status, WNOHANG) != 0) return status;
    kill(child, SIGCONT);
    pollfd watched{ending.get(), POLLIN, 0};
    poll(&watched, 1, 10);
  }
  kill(child, SIGKILL);
  return reap(child);
}

std::string describeExit(int waitStatus) {
  if (!WIFSIGNALED(waitStatus)) return cat("exit code ", WEXITSTATUS(waitStatus));
  const char* name = sigabbrev_np(WTERMSIG(waitStatus));
  return name != nullptr ? cat("SIG", name) : cat("signal ", WTERMSIG(waitStatus));
}

std::string lastWords(int pipe) {
  std::array<char, 2048> said{};
  const ssize_t size = read(pipe, said.data(), said.size());
  const std::string_view words(said.data(), std::max<ssize_t>(size, 0));
  // Node's own frames tell a user nothing.
  return std::string(trim(words.substr(0, words.find("----- Native stack trace"))));
}

Descriptor watchProcess(pid_t process) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
}

std::vector<pid_t> processesUsing(const fs::path& folder) {
  const std::string option = cat('=', folder.string(), '/');
  std::vector<pid_t> users;
  std::error_code error;
  for (fs::directory_iterator each("/proc", error), end; each != end; each.increment(error)) {
    const std::string name = each->path().filename();
    if (!isDigit(name.front())) continue;
    std::string command;
    std::getline(std::ifstream(each->path() / "cmdline"), command);
    if (contains(command, option)) users.push_back(std::stoi(name));
  }
  return users;
}

pid_t forkWithAllMemory() {
  // One mapping at a time: over a range, madvise gives up at the first that belongs to the kernel.
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* dash = nullptr;
    const uintptr_t begin = std::strtoull(line.c_str(), &dash, 16);
    syscall(SYS_madvise, begin, std::strtoull(dash + 1, nullptr, 16) - begin, MADV_DOFORK);
  }
  maps.close();
  return fork();
}

void adoptOrphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void signalOnOrphaning(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

// A zero RLIMIT_CORE would not stop a system that pipes its dumps to a crash reporter.
void disableCoreDumps() { prctl(PR_SET_DUMPABLE, 0); }

std::optional<double> cpuMilliseconds(pid_t process) {
  clockid_t clock = 0;
  std::timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    return std::nullopt;
  }
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

size_t residentBytes() {
  size_t totalPages = 0;
  size_t residentPages = 0;
  std::ifstream("/proc/self/statm") >> totalPages >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE);
}

size_t availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : sysconf(_SC_NPROCESSORS_ONLN);
}

fs::path ownExecutable() { return fs::read_symlink("/proc/self/exe"); }

}  // namespace fuzzer::os
