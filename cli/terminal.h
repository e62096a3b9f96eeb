#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <string>
#include <string_view>

#include "engine/base/clock.h"

namespace fuzzer::cli {

// The standard streams, and a status line that stays below them on a terminal.
class Terminal {
 public:
  // Sets `stop` when what it writes is lost. Once that is set, it waits only briefly for a reader.
  explicit Terminal(std::atomic<bool>& stop) : stop_(stop) {}
  Terminal(const Terminal&) = delete;
  ~Terminal();

  // Text for a person. Control characters are spelled out.
  void out(std::string_view text);
  void err(std::string_view text);
  // CSS or JSON for standard output, which a pipe or a file gets byte for byte.
  void data(std::string_view text);
  void status(std::string_view line);
  // Throws if standard output could not be written.
  void finish();

 private:
  void append(std::string_view text);
  void flush();
  // Returns zero, or the `errno` of the failure.
  int send(int stream, std::string_view text);
  void clearStatus();

  std::atomic<bool>& stop_;
  bool outIsTerminal_ = isatty(STDOUT_FILENO) != 0;
  bool errIsTerminal_ = isatty(STDERR_FILENO) != 0;
  bool showsStatus_ = false;
  int writeError_ = 0;
  std::array<bool, 3> isStalled_{};  // By descriptor.
  std::string pending_;
  Stopwatch sinceFlush_;
};

}  // namespace fuzzer::cli
