#include "adapters/js/bridge.h"

namespace fuzzer {

void Bridge::call(const Start& start, const Finish& finish) {
  start_ = &start;
  finish_ = &finish;
  fiber_.suspend();
}

Napi::Value Bridge::resume(Napi::Value settled) {
  if (finish_ != nullptr) (*finish_)(settled);
  for (;;) {
    fiber_.resume();
    Napi::EscapableHandleScope scope(env_);
    const Napi::Value value = (*start_)(env_);
    if (value.IsPromise()) return scope.Escape(value);
    (*finish_)(value);
  }
}

}  // namespace fuzzer
