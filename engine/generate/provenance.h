#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/base/text.h"
#include "engine/generate/case.h"

namespace fuzzer {

// A small set of names. What they point to must outlive it.
class NameSet {
 public:
  NameSet() { names_.reserve(16); }

  void add(std::string_view name) {
    // Comparing addresses catches nearly every repeat, and is far cheaper than comparing text.
    const auto isSame = [name](std::string_view known) {
      return known.data() == name.data() && known.size() == name.size();
    };
    if (std::ranges::none_of(names_, isSame)) names_.push_back(name);
  }

  template <class Range>
  void addAll(const Range& names) {
    for (const auto& name : names) add(name);
  }

  std::vector<std::string> sorted() && {
    std::ranges::sort(names_);
    return {names_.begin(), std::ranges::unique(names_).begin()};
  }

 private:
  std::vector<std::string_view> names_;
};

// Where the parts of a case came from.
struct Provenance {
  NameSet tags;
  NameSet specs;

  // The case of a stylesheet that has come about in this way.
  Case caseOf(uint64_t seed, std::string source) && {
    source.resize(trimEnd(source).size());
    source += '\n';
    return {seed, std::move(source), std::move(tags).sorted(), std::move(specs).sorted()};
  }
};

}  // namespace fuzzer
