// Writing Markdown in which text from a case stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fuzzer::markdown {

// One line of text as a code span.
std::string code(std::string_view text);
// One line of text with its markup escaped.
std::string plain(std::string_view text);
// One line of a sentence in which backticks may mark code. Any other word that GitHub might take
// for markup, a link or a mention, such as `@media`, becomes code too.
std::string prose(std::string_view text);
// Any text as a fenced code block, with a final newline.
std::string fenced(std::string_view language, std::string_view text);
// A table row, with a newline. The cells are Markdown; their bars get escaped.
std::string row(const std::vector<std::string>& cells);
// The heading row and the rule below it.
std::string tableHead(const std::vector<std::string>& titles);

// What tables call an adapter.
inline std::string_view toolTitle(std::string_view adapter) {
  return adapter == "prettier-css" ? "prettier CSS parser" : adapter;
}

}  // namespace fuzzer::markdown
