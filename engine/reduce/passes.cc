#include <array>

#include "engine/reduce/pass.h"

namespace fuzzer::reduce {

std::span<const Pass> allPasses() {
  // Big cuts come first, as each makes every later candidate cheaper. Names change only after
  // whitespace has gone, when few are left.
  static constexpr std::array kPasses = {
      Pass{collapseNests, Depth::kTokens},       Pass{deleteItems, Depth::kWholeParts},
      Pass{hoistItems, Depth::kTokens},          Pass{simplifyItems, Depth::kTokens},
      Pass{deleteListItems, Depth::kWholeParts}, Pass{deleteComponents, Depth::kTokens},
      Pass{unwrapBrackets, Depth::kTokens},      Pass{deleteTrivia, Depth::kTokens},
      Pass{replaceComponents, Depth::kTokens},   Pass{respellTokens, Depth::kTokens},
      Pass{deleteTokens, Depth::kTokens},        Pass{deleteCodePoints, Depth::kBytes},
      Pass{replaceSpans, Depth::kSpans},         Pass{deletePairs, Depth::kSpans},
  };
  return kPasses;
}

Edits& Edits::add() {
  starts_.push_back(splices_.size());
  return *this;
}

Edits& Edits::replaceBytes(uint32_t begin, uint32_t end, std::string_view text) {
  splices_.push_back({begin, end, std::string(text)});
  return *this;
}

Edits& Edits::replace(css::Range tokens, std::string_view text) {
  return replaceBytes(tree_->offset(tokens.begin), tree_->offset(tokens.end), text);
}

Edits& Edits::keepOnly(css::Range outer, css::Range inner) {
  return erase({outer.begin, inner.begin}).erase({inner.end, outer.end});
}

void Edits::truncate(size_t count) {
  if (count >= starts_.size()) return;
  splices_.resize(starts_[count]);
  starts_.resize(count);
}

std::string Edits::apply(size_t edit) const {
  const std::string_view source = tree_->source();
  const size_t last = edit + 1 < starts_.size() ? starts_[edit + 1] : splices_.size();
  std::string out;
  out.reserve(source.size());
  size_t copied = 0;
  for (size_t index = starts_[edit]; index < last; ++index) {
    const Splice& splice = splices_[index];
    out += source.substr(copied, splice.begin - copied);
    out += splice.text;
    copied = splice.end;
  }
  return out += source.substr(copied);
}

void forEachRun(size_t count, const std::function<void(size_t, size_t)>& visit) {
  size_t length = count;
  do {
    length = (length + 1) / 2;
    for (size_t begin = 0; begin < count; begin += length) {
      visit(begin, std::min(begin + length, count));
    }
  } while (length > 1);
}

}  // namespace fuzzer::reduce
