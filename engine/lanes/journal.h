// The shared memory of one lane: its setup, its current job, the result of each call that the job
// has made, and the job's reply. It belongs to the supervisor and outlives the lane's processes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

#include "engine/lanes/linux.h"

namespace fuzzer {

// The socket between the supervisor and a lane. Its bytes only wake the other side.
inline constexpr int kLaneSocket = 3;
// Holds the id of the journal. In a worker that was started cold, "worker" follows the id.
inline constexpr const char* kLaneVariable = "CSS_FUZZER_LANE";

enum class JobState : uint8_t { kNone, kPosted, kAnswered, kFailed };

// Text of a bounded length in shared memory.
struct SharedText {
  void set(std::string_view text);
  std::string_view get() const { return {bytes.data(), size}; }

  size_t size = 0;
  std::array<char, 4096> bytes;
};

// What became of the attempts at one call. The keeper writes it while no worker runs.
struct Casualty {
  uint64_t job = 0;
  size_t position = 0;  // Where the call's result is due in the journal.
  uint32_t deaths = 0;
  uint32_t missedDeadlines = 0;
  uint32_t kills = 0;  // In a row, with none between the attempts.
  double durationMs = 0;
  SharedText message;
};

// Totals since the lane started.
struct LaneStats {
  uint64_t recoveries = 0;
  uint64_t missedDeadlines = 0;
  uint64_t forks = 0;
  double toolMs = 0;  // In calls that returned.
  size_t peakResidentBytes = 0;
};

struct JournalHeader {
  // The supervisor moves it to kPosted, and the lane from there.
  std::atomic<JobState> state = JobState::kNone;
  uint64_t job = 0;  // Counts the jobs posted.
  size_t setupEnd = 0;
  size_t jobEnd = 0;
  std::atomic<size_t> resultsEnd = 0;
  size_t replyEnd = 0;
  SharedText failure;

  // The call in flight, for the keeper. The stamp is odd during a call.
  std::atomic<uint64_t> callStamp = 0;
  std::atomic<size_t> callPosition = 0;
  std::atomic<double> deadlineMs = 0;
  std::atomic<bool> deadlineIsCpuTime = false;
  std::atomic<int> loadingAdapter = -1;
  Casualty casualty;

  std::atomic<pid_t> keeper = 0;
  std::atomic<pid_t> worker = 0;
  std::atomic<pid_t> spare = 0;
  std::atomic<pid_t> group = 0;  // Of the worker, its spare and their children.
  double toolMsAtLastSpare = 0;
  // Stretches short deadlines on a machine where a pause of V8's has been mistaken for a hang.
  double slack = 1;
  LaneStats stats;
};

// Counts setbacks, until the lane gets any further.
class Setbacks {
 public:
  // Returns how many there have been at this point of this job.
  int add(const JournalHeader& lane);

 private:
  std::pair<uint64_t, size_t> point_;
  int count_ = 0;
};

// So many setbacks end a run, which would otherwise never end.
inline constexpr int kMaxDeathsWithoutProgress = 5;
inline constexpr int kMaxKillsWithoutProgress = 100;

class Journal {
 public:
  static Journal create(std::string_view setup);
  explicit Journal(int id) : memory_(id) {}

  int id() const { return memory_.id(); }
  JournalHeader& operator*() const { return *operator->(); }
  JournalHeader* operator->() const { return reinterpret_cast<JournalHeader*>(memory_.data()); }

  std::string_view setup() const { return bytes(0, (*this)->setupEnd); }
  std::string_view job() const { return bytes((*this)->setupEnd, (*this)->jobEnd); }
  std::string_view resultsFrom(size_t position) const {
    return bytes(position, (*this)->resultsEnd);
  }
  std::string_view reply() const { return bytes((*this)->resultsEnd, (*this)->replyEnd); }

  // Each takes effect whole or not at all, wherever the process dies.
  void post(std::string_view job) const;
  void appendResult(std::string_view result) const;
  void answer(std::string_view reply) const;
  void fail(std::string_view reason) const;

 private:
  explicit Journal(os::SharedMemory memory) : memory_(std::move(memory)) {}
  std::string_view bytes(size_t begin, size_t end) const;
  // Returns the position after what it wrote.
  size_t put(size_t position, std::string_view bytes) const;

  os::SharedMemory memory_;
};

// Wakes whoever waits at the other end of a lane's socket.
void ring(int socket);
// Waits to be woken. False once the other end is gone.
bool awaitRing(int socket);

}  // namespace fuzzer
