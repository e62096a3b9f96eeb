// Whether two values, as Chromium serializes them, are the same but for rounding and spelling.
#pragma once

#include <string_view>

#include "engine/meaning/browser/chromium.h"

namespace fuzzer::meaning::browser {

// From best to worst.
enum class Match : uint8_t { kEqual, kUnsure, kUnequal };

// Both may ask questions, and their results count only once they ask no new one.

// Token by token, with colours and quantities by their values. It suits custom properties and
// descriptors, whose text Chromium keeps much as it is written.
Match matchTokens(std::string_view before, std::string_view after, Chromium& chromium);
// Also knows which computed values of a property have the same effect.
Match matchComputed(std::string_view property, std::string_view before, std::string_view after,
                    Chromium& chromium);

}  // namespace fuzzer::meaning::browser
