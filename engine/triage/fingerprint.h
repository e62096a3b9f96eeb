// When two findings count as the same.
#pragma once

#include <string>
#include <string_view>

#include "engine/lanes/adapter.h"

namespace fuzzer {

// The first line of a tool's message, without what would change as the case shrinks: positions,
// and the names, strings and numbers that it quotes from the source.
std::string stableMessage(std::string_view message);

// Whether two results of one tool have the same status and stable message.
bool sameOutcome(const Result& a, const Result& b);

// `<tool>:<status>[:<stable message>]` for each supported result, sorted and joined by bars.
std::string resultFingerprint(const Results& results);

// Trimmed, with LF for every line ending.
std::string normalizedSource(std::string_view source);

// `<hash of the normalized source>:<result fingerprint>`.
std::string sourceFingerprint(std::string_view source, const Results& results);

}  // namespace fuzzer
