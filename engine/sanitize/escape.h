#pragma once

#include <string>
#include <string_view>

namespace fuzzer::sanitize {

// As text of HTML or XML, or as the value of an attribute in double quotes.
inline void appendEscaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    switch (c) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      default:
        out += c;
    }
  }
}

}  // namespace fuzzer::sanitize
