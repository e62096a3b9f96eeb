// The findings of all sources, each once.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/merge/source.h"
#include "engine/report/finding_folder.h"

namespace fuzzer::merging {

class FindingPool {
 public:
  explicit FindingPool(FindingFolder& folder) : folder_(folder) {}

  // Takes a source's findings into the folder, but for those that repeat one that is there: by its
  // id, or by its final text and what became of that. Returns the ids of any that are damaged.
  // `checkStop` may throw.
  std::vector<std::string> adopt(const Source& source, const std::function<void()>& checkStop);
  // Writes a finding that no source had, unless it is such a repeat.
  void add(const std::string& id, std::string_view source, const Json& report);

  // The id under which this finding is in the folder; empty if it is not.
  std::string keptAs(const std::string& id) const;
  uint64_t size() const { return byContent_.size(); }
  // How many of the sources' findings were left out as repeats.
  uint64_t repeats() const { return repeats_; }

 private:
  bool admit(const std::string& id, uint64_t content);

  FindingFolder& folder_;
  std::unordered_map<std::string, std::string> keptAs_;
  std::unordered_map<uint64_t, std::string> byContent_;
  uint64_t repeats_ = 0;
};

}  // namespace fuzzer::merging
