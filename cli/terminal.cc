#include "cli/terminal.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace fuzzer::cli {

Terminal::~Terminal() {
  clearStatus();
  flush();
}

void Terminal::out(std::string_view text) { append(printable(text)); }

void Terminal::data(std::string_view text) { outIsTerminal_ ? out(text) : append(text); }

void Terminal::err(std::string_view text) {
  clearStatus();
  flush();
  writeAll(STDERR_FILENO, printable(text));
}

void Terminal::status(std::string_view line) {
  flush();
  if (!errIsTerminal_) return;
  // With wrapping off, or a narrow terminal would scroll.
  writeAll(STDERR_FILENO, cat("\r\x1B[?7l", line, "\x1B[K\x1B[?7h"));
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
  if (!writeAll(STDOUT_FILENO, pending_)) writeError_ = errno;
  pending_.clear();
}

void Terminal::clearStatus() {
  if (std::exchange(showsStatus_, false)) writeAll(STDERR_FILENO, "\r\x1B[K");
}

}  // namespace fuzzer::cli
