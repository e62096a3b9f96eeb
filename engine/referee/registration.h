// What ties the descriptors of an @property rule together.
// https://drafts.css-houdini.org/css-properties-values-api-1/#at-property-rule
#pragma once

#include <optional>

#include "engine/referee/matcher.h"

namespace fuzzer::referee {

// `syntax` is the string of the `syntax` descriptor. `matcher` reads `terms`.
// Nothing if the string is a syntax and the initial value suits it.
std::optional<Complaint> checkRegistration(const Rulebook& rulebook, const Terms& terms,
                                           Matcher& matcher, Position syntax,
                                           std::optional<Range> initialValue);

}  // namespace fuzzer::referee
