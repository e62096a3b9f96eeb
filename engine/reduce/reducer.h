#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>

#include "engine/reduce/pass.h"

namespace fuzzer::reduce {

struct Limits {
  Depth depth = Depth::kTokens;
  uint64_t maxAttempts = 0;  // Zero: run to a fixed point.

  auto fields() { return std::tie(depth, maxAttempts); }
};

// The total order that reduction descends: shorter first, then letters before digits before the
// rest, from the left. One bug tends to one spelling because of it.
bool isSimpler(std::string_view a, std::string_view b);

// A state machine: a candidate comes out, its verdict goes in. It holds no predicate and does no
// I/O, and the same verdicts always give the same candidates.
//
// Every candidate is simpler than the best text so far, is offered once, and survives being saved
// as a file: it has no leading BOM, and one final newline if the first text ended in one.
class Reducer {
 public:
  // `text` is taken to pass.
  Reducer(std::string text, Limits limits, std::span<const Pass> passes = allPasses());
  Reducer(const Reducer&) = delete;

  // Nothing once no pass improves on the best text, or the attempts have run out.
  // The view holds until the next call.
  std::optional<std::string_view> next();
  // The last candidate passed, and becomes the best text. Failures need no call.
  void accept();

  const std::string& best() const { return best_; }
  uint64_t attempts() const { return attempts_; }

 private:
  void propose();

  std::string best_;
  Limits limits_;
  Depth depth_;  // Of the passes that run for now.
  std::span<const Pass> passes_;
  std::string_view ending_;
  css::Tree tree_;
  Edits edits_;
  size_t pass_ = 0;
  size_t edit_ = 0;
  size_t passesWithoutGain_ = 0;
  bool gained_ = false;
  uint64_t attempts_ = 0;
  std::string candidate_;
  std::unordered_set<uint64_t> offered_;
};

using Predicate = std::function<bool(std::string_view)>;

// Runs a Reducer to its fixed point.
std::string reduceWhile(std::string text, const Predicate& passes);

// Ends the text as a file should, if it then still passes. A Reducer keeps that newline.
void addFinalNewline(std::string& text, const Predicate& passes);

}  // namespace fuzzer::reduce
