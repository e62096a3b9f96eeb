#include "engine/lanes/journal.h"

#include <sys/socket.h>

#include <algorithm>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

constexpr size_t kCapacity = size_t{1} << 30;
// More than a job of a campaign takes. What a rare one has touched beyond it is given back.
constexpr size_t kResidentJournalBytes = size_t{16} << 20;

}  // namespace

void SharedText::set(std::string_view text) {
  size = std::min(text.size(), bytes.size());
  while (size > 0 && size < text.size() && isContinuationByte(text[size])) --size;
  text.copy(bytes.data(), size);
}

int Setbacks::add(const JournalHeader& lane) {
  const std::pair point(lane.job, lane.resultsEnd.load());
  count_ = point == std::exchange(point_, point) ? count_ + 1 : 1;
  return count_;
}

Journal Journal::create(std::string_view setup) {
  Journal journal(os::SharedMemory::create(sizeof(JournalHeader) + kCapacity));
  new (journal.memory_.data()) JournalHeader;
  journal->setupEnd = journal.put(0, setup);
  return journal;
}

std::string_view Journal::bytes(size_t begin, size_t end) const {
  return {memory_.data() + sizeof(JournalHeader) + begin, end - begin};
}

size_t Journal::put(size_t position, std::string_view bytes) const {
  if (bytes.size() > kCapacity - position) {
    throw Error("one job's results are larger than the limit of ", kCapacity >> 20, " MiB");
  }
  return position + bytes.copy(memory_.data() + sizeof(JournalHeader) + position, bytes.size());
}

void Journal::post(std::string_view job) const {
  JournalHeader& lane = **this;
  const size_t used = sizeof lane + lane.replyEnd;
  const size_t kept = ((sizeof lane + lane.setupEnd + job.size()) / kResidentJournalBytes + 1) *
                      kResidentJournalBytes;
  if (used > kept) memory_.release(kept, used);
  lane.resultsEnd = lane.jobEnd = put(lane.setupEnd, job);
  ++lane.job;
  // A lane that is starting may fail at this very moment.
  if (JobState before = lane.state; before != JobState::kFailed)
    lane.state.compare_exchange_strong(before, JobState::kPosted);
}

void Journal::appendResult(std::string_view result) const {
  (*this)->resultsEnd.store(put((*this)->resultsEnd, result), std::memory_order_release);
}

void Journal::answer(std::string_view reply) const {
  (*this)->replyEnd = put((*this)->resultsEnd, reply);
  (*this)->state = JobState::kAnswered;
}

void Journal::fail(std::string_view reason) const {
  (*this)->failure.set(reason);
  (*this)->state = JobState::kFailed;
}

void ring(int socket) { send(socket, "!", 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

bool awaitRing(int socket) {
  std::array<char, 64> rings;
  const ssize_t count = recv(socket, rings.data(), rings.size(), 0);
  return count > 0 || (count < 0 && errno == EINTR);
}

}  // namespace fuzzer
