// causes.json, read again.
#pragma once

#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/triage/cause_book.h"

namespace fuzzer {

// The inverse of toJson. The exam names its tool in `objection.result.tool`, and has no adapter.
// Throws a Json::exception or an Error if the row is no cause.
CauseBook::Entry entryFromJson(const Json& row);

// From the file, or from the causes.json in the folder. Throws an Error that names the file.
std::vector<CauseBook::Entry> readCauses(const fs::path& path);

}  // namespace fuzzer
