// Lets the engine's straight-line code call JavaScript, which may be asynchronous.
//
// Node's event loop cannot be entered from within a call, so the engine runs on a fiber and Node
// keeps the thread's own stack. To wait for a promise, we return it to js/lane/main.cjs, which
// comes back with its value. Written against Node-API alone, for embedded and stock Node alike.
#pragma once

#include <napi.h>

#include <functional>

#include "adapters/js/fiber.h"

namespace fuzzer {

class Bridge {
 public:
  using Start = std::function<Napi::Value(Napi::Env)>;
  using Finish = std::function<void(Napi::Value)>;

  Bridge(Napi::Env env, std::function<void()> engine) : env_(env), fiber_(std::move(engine)) {}

  // From the engine. Runs `start` on Node's stack, then `finish` with its value, awaited if it is
  // a promise. Neither may throw, and the promise must not reject.
  void call(const Start& start, const Finish& finish);

  // From Node. Runs the engine until it must wait, and returns the promise that it waits for.
  // `settled` is the value of the promise before.
  Napi::Value resume(Napi::Value settled);

 private:
  Napi::Env env_;
  Fiber fiber_;
  const Start* start_ = nullptr;
  const Finish* finish_ = nullptr;
};

}  // namespace fuzzer
