#pragma once

#include <string>
#include <string_view>

namespace fuzzer {

// What a reduced case that a tool refuses is about, more coarsely than its pattern: one missing
// feature has many patterns, since it can be written in many ways. Empty if its words do not say.
std::string topicOf(std::string_view reduced);

}  // namespace fuzzer
