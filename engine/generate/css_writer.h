#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace fuzzer {

enum class Layout : uint8_t { kOneLine, kIndented, kMinified };

// To pick from: each is there as often as it should come up.
inline constexpr std::array kLayouts{Layout::kOneLine, Layout::kOneLine, Layout::kIndented,
                                     Layout::kIndented, Layout::kMinified};

// Joins tokens into text. It decides on the whitespace between them, and drops the commas that
// would separate nothing: https://drafts.csswg.org/css-values-4/#comb-comma
class CssWriter {
 public:
  enum class Gap : uint8_t { kNone, kOptional, kSpace, kLine };

  // What is owed before the next token.
  struct Pending {
    Gap gap = Gap::kNone;
    bool comma = false;
  };

  explicit CssWriter(Layout layout);

  // One token, or several that need no care.
  void word(std::string_view text);
  void comma() { pending_.comma = !atListStart_; }
  void colon();
  void semicolon();
  void open(char bracket);
  void close(char bracket);

  // Overrides the whitespace before the next token.
  void setGap(Gap gap) { pending_.gap = gap; }
  Pending pending() const { return pending_; }
  void restore(Pending pending) { pending_ = pending; }

  size_t size() const { return text_.size(); }
  std::string finish() && { return std::move(text_); }

 private:
  void writeGap();
  void punctuate(char mark, Gap after);
  Gap itemGap() const { return parentheses_ == 0 ? Gap::kLine : Gap::kOptional; }

  std::string text_;
  Layout layout_;
  Pending pending_;
  bool atListStart_ = true;
  size_t braces_ = 0;
  size_t parentheses_ = 0;  // Square brackets too.
};

}  // namespace fuzzer
