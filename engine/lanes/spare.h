// Warm recovery. The worker keeps a sleeping fork of itself, with the tools loaded and their code
// compiled, which takes over when it dies.
#pragma once

#include "engine/lanes/journal.h"

namespace fuzzer {

class SpareKeeping {
 public:
  explicit SpareKeeping(const Journal& journal) : journal_(journal) {}

  void addWork(double milliseconds) { ownToolMs_ += milliseconds; }
  bool isDue() const;
  // Replaces the spare with a copy of this process. Returns false at once in this process, and
  // true in the copy if it ever becomes the worker.
  bool renew() const;

 private:
  const Journal& journal_;
  double ownToolMs_ = 0;  // How warm this process is: its work, and that of its ancestors.
};

}  // namespace fuzzer
