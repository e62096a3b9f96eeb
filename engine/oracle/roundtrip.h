// The round-trip oracles: what a tool writes must parse as well as what it read. Each tests
// the adapter in the role of subject, if there is one, in place of the tool that it is named after.
#pragma once

#include "engine/oracle/oracle.h"

namespace fuzzer {

inline constexpr std::string_view kFormatCrash = "prettier-format-crash";

// lightningcss's output makes the parsers disagree in a way that its input did not.
std::vector<Finding> judgeLightningRoundTrip(std::vector<Case> cases, const Bench& bench);

// On CSS that every parser accepts, Prettier's formatter crashes, hangs, or writes something that
// makes them disagree.
std::vector<Finding> judgePrettierRoundTrip(std::vector<Case> cases, const Bench& bench);

// A formatter's result on text that its parser accepts. Any exception is then a crash, and every
// failure's message starts with "formatter: ".
Result runFormatter(size_t adapter, std::string_view source, Runner& runner, Patience patience);

// If every parser accepted `source` and Prettier's formatter fails on it, that becomes its result.
void addFormatterFailure(Results& results, std::string_view source, Runner& runner);

// A finding, as yet without results, whose source was made from another case's.
Finding derive(std::string_view oracle, Case original, Results originalResults, std::string source);

}  // namespace fuzzer
