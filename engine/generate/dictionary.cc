#include "engine/generate/dictionary.h"

#include <charconv>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/error.h"
#include "engine/base/files.h"

namespace fuzzer {
namespace {

std::string valueOf(std::string_view line) {
  const size_t open = line.find('"');
  const std::string_view name = trim(line.substr(0, open));
  if (open == std::string_view::npos || open + 1 == line.size() || !line.ends_with('"') ||
      (!name.empty() && !name.ends_with('='))) {
    throw Error("it is not name=\"value\"");
  }
  std::string value;
  for (std::string_view rest = line.substr(open + 1, line.size() - open - 2); !rest.empty();) {
    size_t length = 1;
    if (rest.starts_with("\\\\") || rest.starts_with("\\\"")) {
      value += rest[length++];
    } else if (rest.starts_with("\\x") && rest.size() >= 4 && isHexDigit(rest[2]) &&
               isHexDigit(rest[3])) {
      uint8_t byte = 0;
      std::from_chars(&rest[2], &rest[2] + 2, byte, 16);
      value += static_cast<char>(byte);
      length = 4;
    } else if (rest.front() == '\\') {
      throw Error(R"(its only escapes are \\, \" and \xNN)");
    } else {
      value += rest.front();
    }
    rest.remove_prefix(length);
  }
  return value;
}

bool isText(const std::string& bytes) {
  std::string decoded;
  return css_fuzzer_decode(rust::slice(bytes), rust::sink(decoded)) && decoded == bytes;
}

}  // namespace

std::vector<std::string> parseDictionary(std::string_view text) {
  std::vector<std::string> values;
  const std::string lines = withUnixNewlines(text);
  for (size_t number = 0; std::string_view line : split(lines, "\n")) {
    ++number;
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (std::string value = valueOf(line); !value.empty() && isText(value))
        values.push_back(std::move(value));
    } catch (const Error& error) {
      throw Error("line ", number, ": ", error.what());
    }
  }
  return values;
}

std::vector<std::string> readDictionary(const fs::path& path) {
  const std::string text = readText(path, kMaxSourceBytes);
  try {
    return parseDictionary(text);
  } catch (const Error& error) {
    throw Error(path.string(), " is no AFL dictionary: ", error.what());
  }
}

}  // namespace fuzzer
