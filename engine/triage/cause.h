// A cause is one bug behind many findings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/oracle/exam.h"
#include "engine/referee/referee.h"
#include "engine/triage/pattern.h"

namespace fuzzer {

// Who vouches that the tool is wrong.
enum class Confirmation : uint8_t {
  kDoubted,  // The browser contradicts us, so the cause is set aside.
  kNone,
  kSpec,
  kBrowser,
};

// Ends the id of a doubt, so that a better example of the same bug can still be confirmed.
inline constexpr std::string_view kDoubtSuffix = "-doubt";

struct Cause {
  std::string id;  // A function of the tool, the kind and the pattern, so it holds across seeds.
  Kind kind{};
  std::string tool;  // The one at fault; in a leniency, the one that accepts.
  std::string title;
  std::string pattern;
  std::string source;              // A reduced example.
  std::string message;             // The objection to it.
  Verdict verdict;                 // The referee's, on the example.
  std::vector<std::string> atoms;  // That the failure needs. None if it is grouped by its message.
  Objection objection;             // To the example. A leniency has none.
  Confirmation confirmation = Confirmation::kNone;
  std::optional<Evidence> inBrowser;
  Results results;  // Of every parser on the example.

  auto fields() {
    return std::tie(id, kind, tool, title, pattern, source, message, verdict, atoms, objection,
                    confirmation, inBrowser, results);
  }
};

// One cause at work in one case.
struct Problem {
  Kind kind{};
  std::string tool;
  std::string message;
  std::string cause;    // Its id.
  uint32_t offset = 0;  // Of the rule or declaration at fault, where that was looked for.

  auto fields() { return std::tie(kind, tool, message, cause, offset); }
};

// A way to know a cause again without reducing the case.
struct Signature {
  std::string symptom;  // The tool, its stable message, and whether the case is valid.
  Clues clues;          // Without an anchor, the symptom is enough.
  std::string cause;

  auto fields() { return std::tie(symptom, clues, cause); }
  bool operator==(const Signature&) const = default;
};

struct Diagnosis {
  Verdict verdict;
  std::vector<Problem> problems;

  auto fields() { return std::tie(verdict, problems); }
};

// What diagnosing some cases has brought to light.
struct Discoveries {
  std::vector<Cause> causes;  // With repeats, if one was reached in several ways.
  std::vector<Signature> signatures;

  auto fields() { return std::tie(causes, signatures); }
};

}  // namespace fuzzer
