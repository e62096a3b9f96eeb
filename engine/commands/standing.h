// Which causes are news: --known and --ignore.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/commands/oracles.h"
#include "engine/triage/cause_book.h"

namespace fuzzer::commands {

class Standing {
 public:
  // Reads the two files that a hunt's `run` names. Throws an Error that names one that is
  // malformed.
  explicit Standing(const Json& run);

  // Tries each known cause's example again. What it shows today goes into the book, and is known
  // too, under whichever id; a cause whose example shows nothing is fixed. Returns whether
  // there was any to try.
  bool retry(const Court& court, CauseBook& book);
  const std::vector<CauseBook::Entry>& fixed() const { return fixed_; }

  // Sets each entry's status.
  void mark(std::vector<CauseBook::Entry>& entries) const;

 private:
  // Empty parts match anything.
  struct Ignored {
    std::string id;
    std::string tool;
    std::string kind;
    std::string title;  // In which `*` is any text.
    std::string reason;

    bool matches(const CauseBook::Entry& entry) const;
  };

  void readIgnored(const fs::path& path);

  std::vector<CauseBook::Entry> earlier_;
  std::set<std::string> knownIds_;
  std::vector<CauseBook::Entry> fixed_;
  std::vector<Ignored> ignored_;
};

}  // namespace fuzzer::commands
