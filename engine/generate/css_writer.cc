#include "engine/generate/css_writer.h"

namespace fuzzer {

CssWriter::CssWriter(Layout layout) : layout_(layout) { text_.reserve(240); }

void CssWriter::writeGap() {
  const Gap gap = pending_.gap;
  if (gap == Gap::kNone || (gap != Gap::kSpace && layout_ == Layout::kMinified)) return;
  if (gap == Gap::kLine && layout_ == Layout::kIndented) {
    text_ += '\n';
    text_.append(2 * braces_, ' ');
  } else {
    text_ += ' ';
  }
}

void CssWriter::word(std::string_view text) {
  if (pending_.comma) punctuate(',', Gap::kOptional);
  writeGap();
  text_ += text;
  pending_ = {Gap::kSpace};
  atListStart_ = false;
}

void CssWriter::punctuate(char mark, Gap after) {
  text_ += mark;
  pending_ = {after};
  atListStart_ = true;
}

void CssWriter::colon() { punctuate(':', Gap::kOptional); }

void CssWriter::semicolon() { punctuate(';', itemGap()); }

void CssWriter::open(char bracket) {
  if (pending_.comma) punctuate(',', Gap::kOptional);
  const bool isBrace = bracket == '{';
  if (isBrace && pending_.gap == Gap::kSpace) setGap(Gap::kOptional);
  writeGap();
  ++(isBrace ? braces_ : parentheses_);
  punctuate(bracket, isBrace ? itemGap() : Gap::kNone);
}

void CssWriter::close(char bracket) {
  const bool isBrace = bracket == '}';
  --(isBrace ? braces_ : parentheses_);
  if (isBrace) {
    if (layout_ == Layout::kMinified && text_.back() == ';') text_.pop_back();
    setGap(text_.back() == '{' ? Gap::kNone : itemGap());
    writeGap();
  }
  punctuate(bracket, isBrace ? itemGap() : Gap::kSpace);
  atListStart_ = false;
}

}  // namespace fuzzer
