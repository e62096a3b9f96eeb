#pragma once

#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"

namespace fuzzer::archive {

// What later commands need from a finding's JSON file.
struct StoredFinding {
  // Takes a report, or a bare finding. Throws an Error that names the file if it is neither.
  static StoredFinding read(const fs::path& path);

  std::string id;
  std::string source;      // The minimized one, if there is one.
  std::string resultLine;  // Of that source, when it was written.
  bool isFormatCrash = false;
  std::vector<std::string> specRefs;
};

// The JSON files below `root` that are not a campaign's summary or causes, or the one file.
std::vector<FoundFile> findReports(const fs::path& root);

}  // namespace fuzzer::archive
