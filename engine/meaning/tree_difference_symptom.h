// Names the mistake by which two normal forms part.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "engine/css/tree.h"
#include "engine/meaning/normal.h"

namespace fuzzer::meaning {

// One item in its normal form, and the first atom that the other lacks, which may be past the last.
struct Side {
  const css::Tree& tree;
  const css::Item& item;
  std::span<const Atom> atoms;
  size_t at = 0;

  const Atom* atom(size_t ahead = 0) const {
    return at + ahead < atoms.size() ? &atoms[at + ahead] : nullptr;
  }
  uint32_t token() const { return at < atoms.size() ? atoms[at].tokens.begin : item.head.end; }
};

// Made of what happened, to what kind of token, and where: never of the names around it.
std::string symptomOf(const Side& input, const Side& output);

}  // namespace fuzzer::meaning
