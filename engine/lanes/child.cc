#include "engine/lanes/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "engine/lanes/shortage.h"
#include "engine/lanes/signals.h"

namespace fuzzer {
namespace {

constexpr size_t kMaxErrorBytes = 4096;
constexpr int kExchangeMs = 50;
// For a program that ignores SIGTERM. In a lane, the wait counts against the deadline of a call.
constexpr double kTerminationMs = 50;

// Closes the descriptor at its end.
void readSome(Descriptor& from, std::string& into) {
  std::array<char, 1 << 16> chunk;
  const ssize_t count = read(from.get(), chunk.data(), chunk.size());
  if (count > 0) {
    into.append(chunk.data(), count);
  } else if (count == 0 || errno != EINTR) {
    from = Descriptor();
  }
}

}  // namespace

Child::Child(std::vector<std::string> command, Kind kind, const std::atomic<bool>* stop)
    : stop_(stop) {
  os::Pipe input;
  os::Pipe output;
  os::Pipe captured;
  std::vector<int> descriptors = {input.readEnd.get(), output.writeEnd.get(),
                                  kind == Kind::kStep ? STDERR_FILENO : captured.writeEnd.get()};
  if (kind == Kind::kScript) descriptors.push_back(std::exchange(descriptors[STDOUT_FILENO], -1));
  pid_ = os::spawn({.command = std::move(command), .descriptors = std::move(descriptors)});
  input_ = std::move(input.writeEnd);
  output_ = std::move(output.readEnd);
  errors_ = std::move(captured.readEnd);
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  if (pid_ == 0) return;
  input_ = Descriptor();
  output_ = Descriptor();
  kill(pid_, SIGTERM);
  os::reapOrKill(pid_, kTerminationMs);
}

bool Child::exchange() {
  if (stop_ != nullptr && *stop_) throw Interrupted();
  if (!unsent_.empty()) {
    const ssize_t count = write(input_.get(), unsent_.data(), unsent_.size());
    if (count >= 0) unsent_.erase(0, count);
    if (count < 0 && errno != EAGAIN && errno != EINTR) unsent_.clear();
  }
  if (unsent_.empty() && inputEnds_) input_ = Descriptor();
  if (!output_ && !errors_) return false;
  std::array<pollfd, 3> watched{{{output_.get(), POLLIN, 0},
                                 {errors_.get(), POLLIN, 0},
                                 {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
  // Someone may have stopped it.
  if (poll(watched.data(), watched.size(), kExchangeMs) == 0 && pid_ != 0) kill(pid_, SIGCONT);
  if (watched[0].revents != 0) readSome(output_, received_);
  if (watched[1].revents != 0) readSome(errors_, errorText_);
  if (errorText_.size() > kMaxErrorBytes) errorText_.erase(0, errorText_.size() - kMaxErrorBytes);
  if (received_.size() > kMaxFileBytes) throw Error("a program's output is larger than the limit");
  return true;
}

std::optional<std::string> Child::readLine() {
  size_t end = received_.find('\n');
  while (end == std::string::npos && output_) {
    const size_t searched = received_.size();
    exchange();
    end = received_.find('\n', searched);
  }
  if (received_.empty()) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, line.size() + 1);
  return line;
}

void Child::awaitBoot() {
  for (int waitedMs = 0; received_.empty() && output_; waitedMs += kExchangeMs) {
    if (waitedMs > os::kBootPatienceMs) throw Error("Node hangs as it starts", noteOnLimits());
    exchange();
  }
}

bool Child::hasOutput() const {
  pollfd watched{output_.get(), POLLIN, 0};
  return !received_.empty() || poll(&watched, 1, 0) > 0;
}

std::optional<std::string> Child::finish() {
  std::string end = describeEnd();
  return status_ == 0 ? std::nullopt : std::optional(std::move(end));
}

std::string Child::describeEnd() {
  endInput();
  while (exchange()) received_.clear();
  if (pid_ != 0) status_ = os::reap(std::exchange(pid_, 0));
  // A shell passes on the signal that ended its command in its exit code.
  const int signal = WIFSIGNALED(status_) ? WTERMSIG(status_) : WEXITSTATUS(status_) - 128;
  if (os::isKillSignal(signal))
    throw ChildKilled("a program that we started was killed by ",
                      os::describeExit(W_EXITCODE(0, signal)));
  return trim(errorText_).empty() ? os::describeExit(status_) : std::string(trim(errorText_));
}

}  // namespace fuzzer
