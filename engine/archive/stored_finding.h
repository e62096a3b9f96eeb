#pragma once

#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/lanes/adapter.h"

namespace fuzzer::archive {

// How the tool was run, in a finding about its output.
struct StoredExam {
  std::string tool;
  Operation operation{};
  std::string options;
};

// What later commands need from a finding's JSON file.
struct StoredFinding {
  // Takes a report, or a bare finding. Throws an Error that names the file if it is neither.
  static StoredFinding read(const fs::path& path);

  std::string id;
  std::string source;      // The minimized one, if there is one.
  std::string resultLine;  // Of that source, when it was written.
  bool isFormatCrash = false;
  std::vector<std::string> specRefs;
  std::optional<StoredExam> exam;
};

// That of the finding whose JSON file lies beside this stylesheet.
std::optional<StoredExam> examBeside(const fs::path& stylesheet);

// The JSON files below `root` that are not a campaign's summary or causes, or the one file.
std::vector<FoundFile> findReports(const fs::path& root);

}  // namespace fuzzer::archive
