#pragma once

#include <napi.h>

#include "engine/lanes/warm_pools.h"

namespace fuzzer::bindings {

// `startTask(host, command, optionsJson, sources, onEvents)` validates the options and runs the
// command on a thread of its own. It calls `onEvents` whenever events have begun to wait, and keeps
// the process alive until the last. The result has `stop()`, and `take()`, which returns the
// waiting events as lines of JSON: [name, value], for row, note, progress, error and, last of all,
// end. The command waits while too many are untaken.
Napi::Value startTask(const Napi::CallbackInfo& info);

// The lanes that stay warm between tasks. They end with the process, which they do not keep alive.
WarmPools& warmLanes();

}  // namespace fuzzer::bindings
