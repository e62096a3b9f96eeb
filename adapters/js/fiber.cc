#include "adapters/js/fiber.h"

#include <sys/mman.h>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

// As much as a main thread usually has: native tools run on it, and overflow it as they would
// there.
constexpr size_t kStackBytes = size_t{8} << 20;
constexpr size_t kGuardBytes = size_t{1} << 20;

// makecontext passes no pointers.
thread_local std::function<void()>* startingBody = nullptr;

}  // namespace

Fiber::Fiber(std::function<void()> body) : body_(std::move(body)) {
  void* memory = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) throw systemError("cannot allocate a stack");
  mprotect(memory, kGuardBytes, PROT_NONE);
  getcontext(&inside_);
  inside_.uc_stack.ss_sp = static_cast<char*>(memory) + kGuardBytes;
  inside_.uc_stack.ss_size = kStackBytes;
  startingBody = &body_;
  makecontext(&inside_, [] { (*startingBody)(); }, 0);
}

}  // namespace fuzzer
