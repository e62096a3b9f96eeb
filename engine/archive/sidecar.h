// The note beside each filed case; docs/cases.md has its rules.
#pragma once

#include <string>
#include <string_view>

#include "engine/archive/markdown_document.h"
#include "engine/oracle/oracle.h"
#include "engine/report/gate.h"

namespace fuzzer::archive {

// `file` is the note's name in the report.
void checkSidecar(const MarkdownDocument& note, const Observation& replayed,
                  const std::string& file, GateReport& report);

// A note that passes that check. `title` and `triage` are Markdown.
std::string writeSidecar(std::string_view title, const Observation& replayed,
                         std::string_view triage);

}  // namespace fuzzer::archive
