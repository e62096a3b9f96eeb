// Reading the rows that commands send.
#pragma once

#include <string>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/report/markdown.h"

namespace fuzzer::cli {

struct Row {
  const Json& value;
  size_t index;

  const Json& operator[](const char* key) const { return value.at(key); }
  const std::string& text(const char* key) const {
    return value.at(key).get_ref<const std::string&>();
  }
};

inline const std::string& str(const Json& value) { return value.get_ref<const std::string&>(); }
inline uint64_t count(const Json& value) { return value.get<uint64_t>(); }

// One short line, whatever the text.
inline std::string brief(std::string_view text) { return markdown::code(abridged(text, 72)); }

}  // namespace fuzzer::cli
