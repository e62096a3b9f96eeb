#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

// A small set of names. What they point to must outlive it.
class NameSet {
 public:
  NameSet() { names_.reserve(16); }

  void add(std::string_view name) {
    if (std::ranges::find(names_, name) == names_.end()) names_.push_back(name);
  }

  template <class Range>
  void addAll(const Range& names) {
    for (const auto& name : names) add(name);
  }

  std::vector<std::string> sorted() && {
    std::ranges::sort(names_);
    return {names_.begin(), names_.end()};
  }

 private:
  std::vector<std::string_view> names_;
};

// Where the parts of a case came from.
struct Provenance {
  NameSet tags;
  NameSet specs;
};

}  // namespace fuzzer
