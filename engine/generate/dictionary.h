// AFL's dictionaries: lines of `name="value"` or `"value"`, and comments that start with `#`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

// The values, with `\\`, `\"` and `\xNN` resolved. Those that are then no UTF-8 text cannot be in a
// case, and are left out. Throws an Error that gives the number of a malformed line.
std::vector<std::string> parseDictionary(std::string_view text);
std::vector<std::string> readDictionary(const std::filesystem::path& path);

}  // namespace fuzzer
