#include "engine/sanitize/policy_view.h"

#include <algorithm>

#include "engine/base/json.h"

namespace fuzzer::sanitize {

PolicyView::PolicyView(std::string_view text) {
  constexpr size_t kUsualNames = 32;
  tags.reserve(kUsualNames);
  attributes.reserve(kUsualNames);
  std::string_view key;
  std::string_view owner;
  std::vector<std::string_view>* list = nullptr;
  int objects = 0;
  bool isInArray = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      const std::string_view word = takeString(text, at);
      if (!isInArray) {
        (objects == 1 ? key : owner) = word;
      } else if (objects > 1) {
        attributes.emplace_back(owner, word);
      } else if (list != nullptr) {
        list->push_back(word);
      }
    } else if (c == '[' || c == ']') {
      isInArray = c == '[';
      if (isInArray) list = listNamed(key);
    } else if (c == '{' || c == '}') {
      objects += c == '{' ? 1 : -1;
    } else if (c == 't' || c == 'f') {  // Neither "true" nor "false" has a second of these.
      setFlag(key, c == 't');
    }
  }
}

std::string_view PolicyView::takeString(std::string_view text, size_t& at) {
  const size_t start = at++;
  bool hasEscape = false;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\') continue;
    hasEscape = true;
    ++at;
  }
  if (!hasEscape) return text.substr(start + 1, at - start - 1);
  return unescaped_.emplace_front(
      Json::parse(text.substr(start, at - start + 1)).get<std::string>());
}

std::vector<std::string_view>* PolicyView::listNamed(std::string_view key) {
  if (key == "tags") return &tags;
  if (key == "attributePrefixes") return &attributePrefixes;
  if (key == "schemes") return &schemes;
  return key == "removeWithContent" ? &removeWithContent : nullptr;
}

void PolicyView::setFlag(std::string_view key, bool value) {
  if (key == "relativeUrls") relativeUrls = value;
  if (key == "comments") comments = value;
  if (key == "svg") svg = value;
  if (key == "mathml") mathml = value;
}

bool PolicyView::listsTag(std::string_view tag) const {
  return std::ranges::find(tags, tag) != tags.end();
}

bool PolicyView::listsScheme(std::string_view scheme) const {
  return std::ranges::find(schemes, scheme) != schemes.end();
}

bool PolicyView::listsAttribute(std::string_view tag, std::string_view name) const {
  const auto isListed = [&](const auto& entry) {
    return entry.second == name && (tag.empty() || entry.first == tag || entry.first == "*");
  };
  const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::ranges::any_of(attributes, isListed) ||
         std::ranges::any_of(attributePrefixes, begins);
}

}  // namespace fuzzer::sanitize
