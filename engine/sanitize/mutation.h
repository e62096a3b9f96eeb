// The mutation oracle: how a tree differs once it is written out and parsed again.
#pragma once

#include <optional>
#include <span>

#include "engine/sanitize/rules.h"

namespace fuzzer::sanitize {

// The most serious thing in `after` that is nowhere in `before`.
std::optional<Breach> findNovelty(const Tree& before, const Tree& after);

// The first of the breaches of `after` that is nowhere in `before`.
std::optional<Breach> findRefusedNovelty(const Tree& before, std::span<const Breach> breaches);

// The first of the breaches of `after` that is outside of any template, though `before` has the
// like only inside of one.
std::optional<Breach> findEscape(const Tree& before, std::span<const Breach> breaches);

// Any difference, but for how text is split up and the newlines that begin a `pre`.
std::optional<Breach> findDifference(const Tree& before, const Tree& after);

}  // namespace fuzzer::sanitize
