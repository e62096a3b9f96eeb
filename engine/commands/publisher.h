// A search's causes on their way to the user: its folder, its rows and the status line.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "engine/base/clock.h"
#include "engine/commands/secrecy.h"
#include "engine/commands/standing.h"
#include "engine/hunt/folder.h"

namespace fuzzer::commands {

// Throws an Error if a `run` names a tool to fail on that is not there.
void requireWatchedTools(const Json& run, const std::vector<AdapterSpec>& adapters);

class Publisher {
 public:
  struct Setting {
    const Invocation& call;
    const Court& court;
    const hunt::HuntFolder& folder;
    Json envelope;               // With `environment` and `run`.
    Secrecy* secrecy = nullptr;  // In a private run.
    bool rowsShowCases = true;
  };

  Publisher(Setting setting, Standing standing, hunt::HuntTotals& totals);

  // Retries the known causes, and runs the search. However that ends, it then writes the findings,
  // the summary and the reports, and sends the summary.
  Outcome conduct(const std::function<void()>& search);

  // Also saves what is new.
  void showProgress(std::string_view unit, uint64_t done, uint64_t total);
  // A search that is a campaign, with its progress.
  void runCampaign(const CampaignPlan& plan);

 private:
  void rank();
  void write();
  // A cause is announced only once it is on disk.
  void save();
  Outcome finish(bool isInterrupted);
  Json summarize(bool isInterrupted) const;
  Json forFiles(const std::vector<CauseBook::Entry>& entries) const;
  Json forRows(const std::vector<CauseBook::Entry>& entries) const;

  Setting setting_;
  Json publicEnvelope_;
  Standing standing_;
  hunt::HuntTotals& totals_;
  std::vector<CauseBook::Entry> causes_;
  std::vector<CauseBook::Entry> doubts_;
  std::set<std::string> announced_;
  std::string failure_;  // Of a private run, which must not print it.
  size_t savedEntries_ = 0;
  Stopwatch sinceSave_;
};

}  // namespace fuzzer::commands
