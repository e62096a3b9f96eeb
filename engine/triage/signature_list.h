// The signatures that a campaign has learned, oldest first. Each job takes them all along and needs
// a few, so they stay encoded until they are asked for.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/triage/cause.h"

namespace fuzzer {

class SignatureList {
 public:
  // False if it was there already.
  bool add(const Signature& signature);

  // Stands for the list as it is now.
  size_t mark() const { return entries_.size(); }
  SignatureList asAt(size_t mark) const;

  std::vector<Signature> all() const;
  std::vector<Signature> withSymptom(std::string_view symptom) const;

  auto fields() { return std::tie(entries_); }

 private:
  template <class Predicate>
  std::vector<Signature> whoseSymptom(Predicate matches) const;

  std::string entries_;
};

}  // namespace fuzzer
