// The engine's side of js/browser/main.cjs.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/base/json.h"
#include "engine/meaning/browser_judge.h"

namespace fuzzer::meaning::browser {

// An empty answer means no. Each is the letter that js/browser/page-questions.cjs goes by.
enum class Question : char {
  kKeepsDeclaration = 'd',
  kLonghands = 'l',   // Of a property, with spaces between them.
  kKeepsAfter = 'k',  // Whether the second text adds anything to the first.
  kSerialize = 't',   // A stylesheet.
  kSerializeImport = 'i',
  kSupports = 's',
  kMatchesMedia = 'm',
  kResolve = 'r',      // A quantity in its canonical unit, or "light|dark" as color(srgb).
  kCompute = 'c',      // A property and its value, on a box that is laid out.
  kPaintsApart = 'p',  // How many channels of pixels differ under two lists of declarations.
};

// Gathers questions so that they travel together. Code that needs answers runs once to ask, and
// again after `settle` to read.
class Chromium {
 public:
  explicit Chromium(const AskBrowser& ask) : ask_(ask) {}

  // Empty until settled. The reference lasts as long as this object, and is filled in then.
  const std::string& answer(Question kind, std::string_view first, std::string_view second = {});
  // How often `answer` has had none yet.
  size_t unanswered() const { return unanswered_; }
  // Sends the open questions. False if there were none.
  bool settle();
  // The page's result for each trial; null for one that kills or stalls it.
  Json runTrials(Json trials) const;
  std::string version() const;

 private:
  Json request(const char* key, Json value) const;

  struct Answer {
    std::string text;
    bool isSettled = false;
  };
  using Answers = std::unordered_map<std::string, Answer>;

  const AskBrowser& ask_;
  Answers answers_;
  std::vector<Answers::value_type*> open_;
  size_t unanswered_ = 0;
};

}  // namespace fuzzer::meaning::browser
