// Whether two stylesheets mean the same in Chromium. docs/browser.md has the method.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/meaning/evidence.h"
#include "engine/referee/referee.h"

namespace fuzzer::meaning {

// Sends one line to js/browser/main.cjs, and returns its answer. Neither has a line ending.
using AskBrowser = std::function<std::string(std::string_view request)>;

enum class Sameness : uint8_t { kSame, kUnknown, kDifferent };

struct Pair {
  std::string_view before;
  std::string_view after;
  // If not empty, only a difference with this `Evidence::property` counts. Reduction uses it.
  std::string_view property;
};

struct Comparison {
  Sameness verdict = Sameness::kUnknown;
  Evidence evidence;  // Unless they differ, only its reason.

  auto fields() { return std::tie(verdict, evidence); }
};

// What Chromium makes of a stylesheet that is valid by the specs.
enum class Reception : uint8_t {
  kKept,         // It keeps every rule and declaration, and understands each condition.
  kUnsupported,  // It drops something that it may just not have implemented.
  kRefused,      // It drops something although it has the features, which puts us in doubt.
};

// Its requests depend only on its arguments and the answers to earlier ones in the same call, as
// Runner's rules demand. Both calls are much cheaper by the batch.
class BrowserJudge {
 public:
  BrowserJudge(const Referee& referee, AskBrowser ask) : referee_(referee), ask_(std::move(ask)) {}

  // kSame says that Chromium understood all that differs in the text, and that it made no
  // difference. What Chromium does not support, or we cannot bring into play, is kUnknown.
  std::vector<Comparison> compare(std::span<const Pair> pairs) const;
  std::vector<Reception> receive(std::span<const std::string_view> sources) const;
  // Such as "156.0.8078.159". Throws an Error that says why if Chromium cannot be started.
  std::string version() const;

 private:
  const Referee& referee_;
  AskBrowser ask_;
};

}  // namespace fuzzer::meaning
