#include "engine/triage/signature_list.h"

#include <algorithm>

#include "engine/base/wire.h"

namespace fuzzer {

bool SignatureList::add(const Signature& signature) {
  if (std::ranges::count(withSymptom(signature.symptom), signature) > 0) return false;
  wire::write(entries_, wire::encode(signature));
  return true;
}

SignatureList SignatureList::asAt(size_t mark) const {
  SignatureList earlier;
  earlier.entries_ = entries_.substr(0, mark);
  return earlier;
}

template <class Predicate>
std::vector<Signature> SignatureList::whoseSymptom(Predicate matches) const {
  std::vector<Signature> signatures;
  for (std::string_view rest = entries_; !rest.empty();) {
    const auto entry = wire::take<std::string_view>(rest);
    // The symptom is a signature's first field.
    if (matches(wire::decode<std::string_view>(entry)))
      signatures.push_back(wire::decode<Signature>(entry));
  }
  return signatures;
}

std::vector<Signature> SignatureList::all() const {
  return whoseSymptom([](std::string_view) { return true; });
}

std::vector<Signature> SignatureList::withSymptom(std::string_view symptom) const {
  return whoseSymptom([&](std::string_view each) { return each == symptom; });
}

}  // namespace fuzzer
