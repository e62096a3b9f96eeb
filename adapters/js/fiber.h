#pragma once

#include <ucontext.h>

#include <functional>

namespace fuzzer {

// A function on a stack of its own, in the thread that resumes it. It never returns.
class Fiber {
 public:
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;

  // From outside: runs the body until it suspends.
  void resume() { swapcontext(&outside_, &inside_); }
  // From inside: goes back to `resume`'s caller.
  void suspend() { swapcontext(&inside_, &outside_); }

 private:
  std::function<void()> body_;
  ucontext_t inside_{};
  ucontext_t outside_{};
};

}  // namespace fuzzer
