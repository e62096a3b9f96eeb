// node-addon-api, as every file must see it. Include this in place of <napi.h>.
#pragma once

// In a worker thread that is being terminated, any call can fail and no error can be thrown.
// Without this, node-addon-api aborts the process over it.
#define NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS

#include <napi.h>  // IWYU pragma: export
