#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace fuzzer {

// Keys keep their order, which is part of our file formats.
using Json = nlohmann::ordered_json;

// An object with room for its keys. Growing one copies all that it holds, as its keys are const.
Json objectFor(size_t keys);

// The string under this key; empty if there is none, or `object` is no object.
std::string textAt(const Json& object, const char* key);

// The message of an exception of the JSON library, without its code.
std::string describe(const Json::exception& error);

// Throws an Error that names the file if it is unreadable, malformed or absurdly nested.
Json readJson(const std::filesystem::path& path);
// One line, without a newline.
std::string jsonLine(const Json& value);
// Likewise, in ASCII: also a JS literal, and one line even to those who end lines at U+2028.
std::string asciiJson(const Json& value);
// As stored in a file: indented by two, with a final newline.
std::string jsonDocument(const Json& value);

}  // namespace fuzzer
