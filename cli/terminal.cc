#include "cli/terminal.h"

#include <poll.h>

#include <climits>
#include <utility>

#include "engine/base/error.h"

namespace fuzzer::cli {
namespace {

constexpr int kReaderPatienceMs = 2000;

}  // namespace

Terminal::~Terminal() {
  clearStatus();
  flush();
}

void Terminal::out(std::string_view text) { append(printable(text)); }

void Terminal::data(std::string_view text) { outIsTerminal_ ? out(text) : append(text); }

void Terminal::err(std::string_view text) {
  clearStatus();
  flush();
  send(STDERR_FILENO, printable(text));
}

void Terminal::status(std::string_view line) {
  flush();
  if (!errIsTerminal_) return;
  // With wrapping off, or a narrow terminal would scroll.
  send(STDERR_FILENO, cat("\r\x1B[?7l", line, "\x1B[K\x1B[?7h"));
  showsStatus_ = true;
}

void Terminal::finish() {
  flush();
  errno = writeError_;
  if (writeError_ != 0 && writeError_ != EPIPE)
    throw systemError("cannot write to standard output");
}

void Terminal::append(std::string_view text) {
  pending_ += text;
  if (pending_.size() > 32 << 10 || sinceFlush_.milliseconds() > 250) flush();
}

void Terminal::flush() {
  sinceFlush_ = {};
  if (pending_.empty()) return;
  if (outIsTerminal_) clearStatus();
  // Nothing more after a failure, or the output would have a hole in it.
  if (writeError_ == 0) writeError_ = send(STDOUT_FILENO, pending_);
  if (writeError_ != 0) stop_ = true;
  pending_.clear();
}

int Terminal::send(int stream, std::string_view text) {
  while (!text.empty()) {
    pollfd watched{stream, POLLOUT, 0};
    // A reader that has stalled, as a pager does, must not keep us from stopping.
    const bool isStopping = stop_;
    if (isStopping && (isStalled_.at(stream) || poll(&watched, 1, kReaderPatienceMs) == 0)) {
      isStalled_.at(stream) = true;
      return EPIPE;
    }
    const ssize_t count = write(stream, text.data(),
                                isStopping ? std::min<size_t>(text.size(), PIPE_BUF) : text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      // Node makes a pipe non-blocking for all who share it.
      poll(&watched, 1, kReaderPatienceMs);
    } else if (errno != EINTR) {
      if (errno == EPIPE) stop_ = true;
      return errno;
    }
  }
  return 0;
}

void Terminal::clearStatus() {
  if (std::exchange(showsStatus_, false)) send(STDERR_FILENO, "\r\x1B[K");
}

}  // namespace fuzzer::cli
