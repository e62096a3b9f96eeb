#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fuzzer::sanitize {

// A Policy, read in place from its text(), which must outlive it. Each case has a policy of its
// own, and to build a Policy from JSON takes longer than a fast sanitizer's whole call.
class PolicyView {
 public:
  // Checks nothing. Absent keys have their defaults.
  explicit PolicyView(std::string_view text);
  PolicyView(const PolicyView&) = delete;
  PolicyView& operator=(const PolicyView&) = delete;

  bool listsTag(std::string_view tag) const;
  bool listsScheme(std::string_view scheme) const;
  // For this tag, for all tags or by a prefix. An empty tag stands for any that has a list.
  bool listsAttribute(std::string_view tag, std::string_view name) const;

  std::vector<std::string_view> tags;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;  // A tag, and a name.
  std::vector<std::string_view> attributePrefixes;
  std::vector<std::string_view> schemes;
  std::vector<std::string_view> removeWithContent;
  bool relativeUrls = true;
  bool comments = false;
  bool svg = true;
  bool mathml = true;

 private:
  // The string whose quote is at `at`, which moves to the closing quote.
  std::string_view takeString(std::string_view text, size_t& at);
  std::vector<std::string_view>* listNamed(std::string_view key);
  void setFlag(std::string_view key, bool value);

  std::forward_list<std::string> unescaped_;
};

}  // namespace fuzzer::sanitize
