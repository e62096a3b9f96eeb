// Exams: one way of trying one tool on a text, and what may be held against it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "engine/lanes/adapter.h"
#include "engine/meaning/evidence.h"

namespace fuzzer {

// The most serious first.
enum class Kind : uint8_t {
  kCrash,
  kHang,
  kMutation,
  kPolicy,
  kUrl,
  kWrongOutput,
  kRejectsValid,
  kNotIdempotent,
  kLeniency,
};

inline constexpr std::array<std::string_view, 9> kKindNames = {
    "crash",        "hang",          "mutation",       "policy",  "url",
    "wrong-output", "rejects-valid", "not-idempotent", "leniency"};

inline std::string_view nameOf(Kind kind) { return kKindNames.at(static_cast<size_t>(kind)); }

// Which oracles are on, by the names of --oracles.
struct Oracles {
  bool status = true;
  bool roundtrip = false;
  bool meaning = false;
  bool hasBrowser = false;
  bool sanitizers = false;  // The cases are HTML, and the three oracles for sanitizers are on.
  bool isStrict = false;    // Any difference on re-parsing is then a mutation.
  // The policy is the user's own, so a case under less of it would show nothing.
  bool isPolicyFixed = false;

  bool wantBrowser() const { return meaning || sanitizers; }
  bool judgeOutput() const { return roundtrip || meaning; }
  auto fields() {
    return std::tie(status, roundtrip, meaning, hasBrowser, sanitizers, isStrict, isPolicyFixed);
  }
};

struct Exam {
  size_t adapter = 0;
  Operation operation = Operation::kParse;
  std::string options;  // A JSON object, or empty for the tool's defaults.

  auto fields() { return std::tie(adapter, operation, options); }
  bool operator==(const Exam&) const = default;
};

// In the order in which they are tried. An exam ends at the first that holds.
enum class Charge : uint8_t {
  kFails,  // The tool refuses, crashes or hangs.
  kMisparses,
  kChangesTree,
  kWritesInvalid,
  kRefusesOwnOutput,
  kIsUnstable,
  kChangesMeaning,
  // A sanitizer may face all of these at once.
  kMutates,
  kBreaksPolicy,
  kKeepsUrl,
};

inline constexpr std::array<std::string_view, 10> kChargeNames = {
    "status",    "outline", "tree",     "valid-output", "reparse",
    "stability", "browser", "mutation", "policy",       "url"};

// The check that brings the charge.
inline std::string_view nameOf(Charge charge) {
  return kChargeNames.at(static_cast<size_t>(charge));
}

// The key under which the outputs that a check could judge are counted.
std::string judgedKey(Charge charge);

struct Objection {
  Exam exam;
  Charge charge = Charge::kFails;
  Result result;        // Of the exam's own call, with the output.
  std::string symptom;  // What stays the same as the case shrinks.
  Evidence evidence;
  std::string secondOutput;         // What an unstable formatter makes of its output.
  std::vector<uint32_t> repeatsAt;  // Further places in the source with the same symptom.

  auto fields() {
    return std::tie(exam, charge, result, symptom, evidence, secondOutput, repeatsAt);
  }

  Kind kind() const;
  // One line.
  std::string message() const;
};

inline bool hangs(const Result& result) {
  return result.status == Status::kTimedOut || result.status == Status::kSuspect;
}

// The objection to a result that is no acceptance.
Objection failureOf(Exam exam, Result result);

}  // namespace fuzzer
