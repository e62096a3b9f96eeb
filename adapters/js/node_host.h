#pragma once

#include <napi.h>

namespace fuzzer {

// Adds `startLane(runtime)` to a module's exports, for js/lane/main.cjs. It makes this process a
// lane, and returns the function that drives it: see Bridge::resume.
Napi::Object exportLane(Napi::Env env, Napi::Object exports);

}  // namespace fuzzer
