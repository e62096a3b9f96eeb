// The folder of a hunt, or of a sanitizer campaign. Its causes and state are replaced whole as the
// hunt goes, so that it can be killed at any moment.
#pragma once

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/hunt/hunt.h"

namespace fuzzer::hunt {

// `findings/<prefix>-<time>`.
fs::path freshFolder(std::string_view prefix);
// The last of those that holds a hunt. Throws an Error if there is none.
fs::path latestFolder();

enum class Opening : uint8_t {
  kNew,
  kNewForOwner,  // Only this user may read it.
  kResumed,
};

struct WrittenFinding {
  std::string id;
  fs::path source;
  fs::path report;
  bool isDamaged = false;  // It was there already, but is not what we would write.
};

class HuntFolder {
 public:
  // Creates and locks the folder. Throws an Error if another campaign is writing there, or if it
  // holds one that is not to be resumed, or holds no hunt that is.
  HuntFolder(fs::path path, Opening opening);

  const fs::path& path() const { return path_; }
  // Returns the `run` of the hunt that was saved. Throws an Error if its state is damaged, or any
  // file that going on would replace.
  Json load(HuntTotals& totals) const;
  // `envelope` has `environment` and `run`.
  void saveState(const Json& envelope, const HuntTotals& totals) const;
  // Replaces a file, and returns its path.
  std::string write(const char* name, std::string_view content) const;
  // Writes the cause's example as a finding, unless it is there already.
  WrittenFinding writeFinding(const Json& envelope, const Cause& cause) const;

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace fuzzer::hunt
