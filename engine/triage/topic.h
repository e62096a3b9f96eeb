#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

// What a reduced case that a tool refuses is about, more coarsely than its pattern: one missing
// feature has many patterns, since it can be written in many ways. Empty if its words do not say.
// `atoms` are those of its pattern.
std::string topicOf(std::string_view reduced, const std::vector<std::string>& atoms = {});

}  // namespace fuzzer
