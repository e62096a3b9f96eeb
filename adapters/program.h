// Tools that are programs of their own.
#pragma once

#include <memory>
#include <string>

#include "engine/lanes/adapter.h"

namespace fuzzer {

// A new process for each parse, given `--syntax css` and the source on standard input. It prints
// one line, `{status, message?, recoverableErrors}`. Throws an Error if there is no such program.
std::unique_ptr<Adapter> makeOxcDriverAdapter(const std::string& path);

// One long-lived shell command, run in `folder`, that answers each line `{operation, source}` with
// a line `{status, message?, transformedSource?, version?}`. A sanitizer also gets `policy`, and
// answers with `sanitized`.
std::unique_ptr<Adapter> makeProgramAdapter(const std::string& command, const std::string& folder);

}  // namespace fuzzer
