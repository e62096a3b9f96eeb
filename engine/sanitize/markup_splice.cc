#include "engine/sanitize/markup_writer.h"

namespace fuzzer::sanitize {
namespace {

// More often than not, where a tag or a value starts or ends.
size_t drawOffset(std::string_view text, Random& random) {
  size_t at = random.below(text.size() + 1);
  if (random.percent(65)) {
    at = std::min(text.find_first_of("<>\"", at), text.size());
    return at < text.size() && text[at] != '<' ? at + 1 : at;
  }
  while (at < text.size() && isContinuationByte(text[at])) ++at;
  return at;
}

// The name in the first tag from `at` on. Empty if there is none.
std::string tagAfter(std::string_view text, size_t at) {
  const size_t open = text.find('<', at);
  if (open == std::string_view::npos) return "";
  text.remove_prefix(open + 1);
  if (text.starts_with('/')) text.remove_prefix(1);
  if (text.empty() || !isLetter(text.front())) return "";
  return std::string(text.substr(0, text.find_first_of(" />")));
}

void renameTags(std::string& text, std::string_view from, std::string_view to) {
  for (const auto& [before, after] :
       {std::pair<std::string_view, char>("<", '>'), {"<", ' '}, {"</", '>'}}) {
    text = replaceAll(text, cat(before, from, after), cat(before, to, after));
  }
}

}  // namespace

std::string MarkupWriter::splice(std::string text, std::span<const std::string> words) {
  for (size_t left = 1 + random_.below(random_.between(1, 6)); left > 0; --left) {
    const size_t at = drawOffset(text, random_);
    const size_t roll = random_.below(100);
    if (roll < 55) {
      text.insert(at, random_.pick(words));
    } else if (roll < 70) {
      text.insert(at, startTag(anyTag()));
    } else if (roll < 78) {
      text.insert(at, endTag(anyTag()));
    } else if (const std::string tag = tagAfter(text, at); !tag.empty()) {
      renameTags(text, tag, anyTag());
    }
  }
  return text;
}

}  // namespace fuzzer::sanitize
