// The JSON forms of cases, results and findings; see docs/formats.md.
#pragma once

#include <string>
#include <string_view>

#include "engine/base/json.h"
#include "engine/oracle/oracle.h"
#include "engine/triage/cause_book.h"

namespace fuzzer {

inline constexpr std::array<std::string_view, 3> kValidityNames = {"valid", "unknown", "invalid"};

// A run's seed, which the user may write as any decimal integer.
struct RunSeed {
  uint64_t value = 0;  // Modulo 2^64.
  std::string text;

  // How a case of this run spells its own seed.
  std::string spell(uint64_t caseSeed) const {
    return caseSeed == value ? text : std::to_string(caseSeed);
  }
};

// "css", or "html" for a case with a sanitizer's policy.
std::string_view syntaxOf(const Case& testCase);
// The id of its case. A round trip's is that of its input, with the oracle as a suffix; one
// about output has the tool and the operation.
std::string findingId(const Finding& finding);

Json toJson(const Case& testCase, const RunSeed& runSeed);
Json toJson(const Results& results);
Json toJson(const RoundTrip& roundTrip, const RunSeed& runSeed);
Json toJson(const Finding& finding, const RunSeed& runSeed);
// `<parser>=<status> (<first line of its message>)` for each of the results, which are JSON.
std::string resultLine(const Json& results);
Json toJson(const Verdict& verdict);
Json toJson(const Problem& problem);
Json toJson(const CauseBook::Entry& entry);
Json toJson(const Evidence& evidence);
Json toJson(const Objections& objections);
// One sentence, on the objections if there are any.
std::string reasonFor(const Results& results, const Objections& objections);
// The cause's reduced case, how the tool was run on it, and the proof.
void addExample(Json& row, const Cause& cause);
Json toJson(const std::vector<CauseBook::Entry>& entries);
// `{name, count}` rows, by count descending and then by name.
Json toRanking(const Tally& tally);

}  // namespace fuzzer
