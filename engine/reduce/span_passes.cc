// Passes that cut across brackets and through tokens. They try quadratically many edits, so only on
// short texts.
#include "engine/base/text.h"
#include "engine/reduce/pass.h"

namespace fuzzer::reduce {
namespace {

constexpr size_t kFewPieces = 24;

// The offsets around pieces: runs of letters, and each other code point. None in a long text.
std::vector<uint32_t> cutsOf(std::string_view source) {
  std::vector<uint32_t> cuts;
  for (uint32_t at = 0; at < source.size(); ++at) {
    const bool isInWord = at > 0 && isLetter(source[at - 1]) && isLetter(source[at]);
    if (!isInWord && !isContinuationByte(source[at])) cuts.push_back(at);
    if (cuts.size() > kFewPieces) return {};
  }
  cuts.push_back(static_cast<uint32_t>(source.size()));
  return cuts;
}

}  // namespace

void replaceSpans(const css::Tree& tree, Edits& edits) {
  const std::vector<uint32_t> cuts = cutsOf(tree.source());
  for (size_t pieces = cuts.size(); pieces > 0; --pieces) {
    for (size_t first = 0; first + pieces < cuts.size(); ++first) {
      const uint32_t begin = cuts[first];
      const uint32_t end = cuts[first + pieces];
      for (const std::string_view simple : {"", "a", "0", "*", ";"}) {
        if (simple.size() < end - begin) edits.add().replaceBytes(begin, end, simple);
      }
    }
  }
}

void deletePairs(const css::Tree& tree, Edits& edits) {
  const std::vector<uint32_t> cuts = cutsOf(tree.source());
  for (size_t left = 0; left < cuts.size(); ++left) {
    for (size_t right = left + 2; right + 1 < cuts.size(); ++right) {
      edits.add()
          .replaceBytes(cuts[left], cuts[left + 1], "")
          .replaceBytes(cuts[right], cuts[right + 1], "");
    }
  }
}

}  // namespace fuzzer::reduce
