#include "engine/reduce/reducer.h"

#include <algorithm>
#include <utility>

#include "engine/base/hash.h"
#include "engine/base/text.h"

namespace fuzzer::reduce {
namespace {

constexpr uint32_t kAbyssDepth = 200;
constexpr size_t kAbyssEdits = 64;

int rankOf(char c) {
  const int byte = static_cast<uint8_t>(c);
  if (c >= 'a' && c <= 'z') return byte - 512;
  if (isDigit(c)) return byte - 256;
  return c == ' ' ? 0 : byte + 1;
}

}  // namespace

bool isSimpler(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return a.size() < b.size();
  return std::ranges::lexicographical_compare(a, b, {}, rankOf, rankOf);
}

Reducer::Reducer(std::string text, Limits limits, std::span<const Pass> passes)
    : best_(std::move(text)),
      limits_(limits),
      depth_(std::min(limits.depth, Depth::kTokens)),
      passes_(passes),
      ending_(best_.ends_with('\n') ? "\n" : ""),
      tree_(best_),
      edits_(tree_) {
  propose();
}

void Reducer::propose() {
  edits_ = Edits(tree_);
  const Pass& pass = passes_[pass_];
  // A bug that needs such depth is a stack overflow. Every level is then needed, and trying each
  // would take quadratic time to show it, so only the largest cuts are tried.
  const bool isAbyss = passes_.data() == allPasses().data() && tree_.depth() > kAbyssDepth;
  const bool cutsWhole = pass.propose == collapseNests || pass.propose == deleteItems;
  if (pass.depth <= depth_ && (cutsWhole || !isAbyss)) pass.propose(tree_, edits_);
  if (isAbyss) edits_.truncate(kAbyssEdits);
}

std::optional<std::string_view> Reducer::next() {
  while (limits_.maxAttempts == 0 || attempts_ < limits_.maxAttempts) {
    if (edit_ >= edits_.size()) {
      passesWithoutGain_ = std::exchange(gained_, false) ? 0 : passesWithoutGain_ + 1;
      if (passesWithoutGain_ >= passes_.size()) {
        if (depth_ == limits_.depth) break;
        // The costly passes wait for the fixed point of the others, and so can only improve on it.
        depth_ = limits_.depth;
        passesWithoutGain_ = 0;
      }
      pass_ = (pass_ + 1) % passes_.size();
      edit_ = 0;
      propose();
      continue;
    }
    candidate_ = edits_.apply(edit_++);
    candidate_.resize(trimEnd(candidate_).size());
    candidate_ += ending_;
    if (isSimpler(candidate_, best_) && !candidate_.starts_with(kBom) &&
        offered_.insert(hashOf(candidate_)).second) {
      ++attempts_;
      return candidate_;
    }
  }
  return std::nullopt;
}

void Reducer::accept() {
  // After a small gain the edits before this one would most likely fail again, so the pass goes on
  // where it is. After a large one in a large text, it is worth looking for another from the start.
  const bool largeGain = candidate_.size() > 256 && candidate_.size() * 4 < best_.size() * 3;
  edit_ = largeGain ? 0 : edit_ - 1;
  gained_ = true;
  best_ = candidate_;
  tree_ = css::Tree(best_);
  propose();
}

std::string reduceWhile(std::string text, const Predicate& passes) {
  Reducer reducer(std::move(text), {});
  while (const auto candidate = reducer.next()) {
    if (passes(*candidate)) reducer.accept();
  }
  return reducer.best();
}

void addFinalNewline(std::string& text, const Predicate& passes) {
  if (!text.ends_with('\n') && passes(text + '\n')) text += '\n';
}

}  // namespace fuzzer::reduce
