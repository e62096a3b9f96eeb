#include "engine/lanes/shortage.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/text.h"

namespace fuzzer {
namespace {

rlim_t softLimit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

bool canOpenAFewFiles() {
  std::array<Descriptor, 8> files;
  for (Descriptor& file : files) file = Descriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  return std::ranges::all_of(files, &Descriptor::operator bool) || errno != EMFILE;
}

}  // namespace

size_t fairMemoryFor(size_t sourceBytes) { return (size_t{256} << 20) + 200 * sourceBytes; }

bool hasRoomFor(size_t bytes) {
  if (softLimit(RLIMIT_AS) == RLIM_INFINITY && softLimit(RLIMIT_DATA) == RLIM_INFINITY) return true;
  void* room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && munmap(room, bytes) == 0;
}

uint64_t outOfMemoryKills() {
  std::ifstream counters("/proc/vmstat");
  uint64_t count = 0;
  for (std::string name; counters >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

std::string noteOnLimits() {
  std::vector<std::string> low;
  if (const rlim_t files = softLimit(RLIMIT_NOFILE); files < 256)
    low.push_back(cat(files, " open files"));
  if (const rlim_t tasks = softLimit(RLIMIT_NPROC); tasks < 1024)
    low.push_back(cat(tasks, " processes and threads"));
  if (const rlim_t bytes = std::min(softLimit(RLIMIT_AS), softLimit(RLIMIT_DATA));
      bytes != RLIM_INFINITY)
    low.push_back(cat(bytes >> 20, " MiB of memory"));
  return low.empty() ? "" : cat("\nThis run is limited to ", join(low, " and "), "; see ulimit.");
}

std::string shortageBehind(std::string_view message, std::string_view source) {
  if (const size_t fair = fairMemoryFor(source.size()); !hasRoomFor(fair))
    return cat("the limit on memory leaves it less than ", fair >> 20, " MiB");
  if (!canOpenAFewFiles()) return std::generic_category().message(EMFILE);
  // A message may quote the source.
  const auto says = [&](std::string_view words) {
    return contains(message, words) && !contains(source, words);
  };
  for (const int code : {EMFILE, ENFILE, ENOSPC, EDQUOT, EFBIG, EAGAIN}) {
    std::string description = std::generic_category().message(code);
    // Node gives the name, and C, Rust and Python the description.
    if (says(strerrorname_np(code)) || says(description)) return description;
  }
  return says("Cannot fork") || says("thread_create") ? "it cannot start a process or thread" : "";
}

}  // namespace fuzzer
