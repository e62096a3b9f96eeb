// A hunt's folder. Its causes and state are replaced whole as the hunt goes, so that it can be
// killed at any moment.
#pragma once

#include <optional>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/hunt/hunt.h"

namespace fuzzer::hunt {

// A new folder's name below `parent`, from the time.
fs::path freshFolder(const fs::path& parent);
// The last of those that holds a hunt. Throws an Error if there is none.
fs::path latestFolder(const fs::path& parent);

class HuntFolder {
 public:
  // Creates and locks the folder. Throws an Error if another campaign is writing there; or if it
  // holds one and `resumes` is false; or if it holds no hunt and `resumes` is true.
  HuntFolder(fs::path path, bool resumes);

  const fs::path& path() const { return path_; }
  // Returns the `run` of the hunt that was saved.
  Json load(HuntTotals& totals) const;
  // `envelope` has `environment` and `run`. `causes` are those for the user.
  void save(const Json& envelope, const HuntTotals& totals,
            const std::vector<CauseBook::Entry>& causes) const;
  // Writes the cause's example as a finding, unless it is there already. Returns its id.
  std::string writeFinding(const Json& envelope, const Cause& cause) const;

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace fuzzer::hunt
