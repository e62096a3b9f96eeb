// The seam for reduction passes. A pass only proposes edits; the Reducer judges them, and drops
// those that do not make the text simpler. To add one, write a function and a row in passes.cc.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::reduce {

// Replaces the bytes [begin, end).
struct Splice {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string text;
};

// Edits to one text, the most promising first. An edit is a list of splices from left to right.
class Edits {
 public:
  explicit Edits(const css::Tree& tree) : tree_(&tree) {}

  // Starts an edit, to which the calls below then add.
  Edits& add();
  Edits& replaceBytes(uint32_t begin, uint32_t end, std::string_view text);
  Edits& replace(css::Range tokens, std::string_view text);
  Edits& replace(uint32_t token, std::string_view text) {
    return replace({token, token + 1}, text);
  }
  Edits& erase(css::Range tokens) { return replace(tokens, ""); }
  // Erases all of `outer` but `inner`.
  Edits& keepOnly(css::Range outer, css::Range inner);

  // Keeps only the first so many edits.
  void truncate(size_t count);

  size_t size() const { return starts_.size(); }
  std::string apply(size_t edit) const;

 private:
  const css::Tree* tree_;
  std::vector<Splice> splices_;
  std::vector<size_t> starts_;
};

// Calls `visit(begin, end)` for runs of `count` things: the halves, the quarters and so on down to
// each one alone.
void forEachRun(size_t count, const std::function<void(size_t, size_t)>& visit);

// How far a reduction goes. Each depth includes those before it.
enum class Depth : uint8_t {
  kWholeParts,  // Only rules, declarations and list items go, so that the text stays readable.
  kTokens,
  kBytes,  // Single characters go too.
  kSpans,  // So does any run of a short text, across brackets.
};

struct Pass {
  void (*propose)(const css::Tree& tree, Edits& edits);
  Depth depth;
};

// In the order in which they run.
std::span<const Pass> allPasses();

// item_passes.cc
void deleteItems(const css::Tree& tree, Edits& edits);
void hoistItems(const css::Tree& tree, Edits& edits);
void simplifyItems(const css::Tree& tree, Edits& edits);
// component_passes.cc
void deleteListItems(const css::Tree& tree, Edits& edits);
void deleteComponents(const css::Tree& tree, Edits& edits);
void unwrapBrackets(const css::Tree& tree, Edits& edits);
void replaceComponents(const css::Tree& tree, Edits& edits);
// token_passes.cc
void collapseNests(const css::Tree& tree, Edits& edits);
void deleteTrivia(const css::Tree& tree, Edits& edits);
void deleteTokens(const css::Tree& tree, Edits& edits);
void respellTokens(const css::Tree& tree, Edits& edits);
void deleteCodePoints(const css::Tree& tree, Edits& edits);
// span_passes.cc
void replaceSpans(const css::Tree& tree, Edits& edits);
void deletePairs(const css::Tree& tree, Edits& edits);

}  // namespace fuzzer::reduce
