// Cuts markup into tags, comments and text. This is no parser: it knows nothing of raw text or
// namespaces, so it also finds the tags that only one side of a mutation sees.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/sanitize/names.h"

namespace fuzzer::sanitize {

struct Extent {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  std::string_view in(std::string_view source) const { return source.substr(begin, size()); }
};

struct Piece {
  enum class Type : uint8_t { kText, kStartTag, kEndTag, kComment };

  struct Attribute {
    Extent whole;  // With the spaces and slashes before it.
    Extent name;
    Extent value;   // Without quotes.
    Extent quoted;  // With them.
  };

  Type type = Type::kText;
  Extent whole;
  Extent name;
  std::vector<Attribute> attributes;
};

// The pieces cover the source, and start on code points. Takes linear time.
std::vector<Piece> piecesOf(std::string_view source);

// The names that a policy must allow for the markup to survive, sorted and in lower case. Scripts
// and handlers are left out.
struct MarkupNames {
  Names tags;
  Names attributes;
};

MarkupNames namesIn(std::string_view source);

}  // namespace fuzzer::sanitize
