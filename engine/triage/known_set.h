#pragma once

#include <algorithm>
#include <string>
#include <unordered_set>

#include "engine/oracle/oracle.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {

// The filed cases that still reproduce, by source fingerprint and by family.
class KnownSet {
 public:
  void add(const Observation& filed) {
    fingerprints_.insert(sourceFingerprint(filed.source, filed.results));
    if (!filed.family.key.empty()) families_.insert(filed.family.key);
  }

  bool covers(std::string_view source, const Results& results, const FamilyClaim& family) const {
    const auto isKnown = [&](const std::string& key) { return families_.contains(key); };
    return !fingerprints_.empty() &&
           (isKnown(family.key) || fingerprints_.contains(sourceFingerprint(source, results)) ||
            (!family.partKeys.empty() && std::ranges::all_of(family.partKeys, isKnown)));
  }

  size_t fingerprintCount() const { return fingerprints_.size(); }
  size_t familyCount() const { return families_.size(); }

 private:
  std::unordered_set<std::string> fingerprints_;
  std::unordered_set<std::string> families_;
};

}  // namespace fuzzer
