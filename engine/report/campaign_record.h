// A campaign's folder, read for showing. Any release may have written it, and anyone may have
// edited it: a key that is absent or of the wrong type counts as empty.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"

namespace fuzzer {

// A cause; or a finding, if the folder has no causes. docs/formats.md explains the members.
struct Exhibit {
  struct Answer {
    std::string tool, status, message;
  };
  struct Evidence {
    std::string reason, element, property, before, after, condition, document;
  };

  std::string id, kind, tool, title, pattern, message, confirmedBy;
  std::string syntax, source;
  std::string origin;  // Of a round trip's finding: the input that `source` was written from.
  std::string check, operation;
  Json options = Json::object();
  std::optional<std::string> output, secondOutput;
  Evidence evidence;
  std::string verdict, verdictReason;
  std::string specUrl;  // Empty unless it is a plain http(s) address.
  std::vector<Answer> results;
  uint64_t hits = 0;
  std::optional<uint64_t> foundAtMs;
  std::string status;  // "new", "known", "ignored", "fixed" or empty.
  std::string ignoredBecause;
  bool failsJob = false;

  // Whether `evidence` is what Chromium saw, rather than our parser or referee.
  bool isSeenInBrowser() const {
    return check == "browser" ||
           (confirmedBy == "browser" && (check == "tree" || check == "valid-output"));
  }
};

struct Install {
  std::string tool, packageName, version, gitHead, location;
};

struct CampaignRecord {
  std::vector<Exhibit> exhibits;  // In the order of causes.json, then those that were fixed.
  std::string_view noun;          // "cause" or "finding".
  std::vector<Install> installs;
  std::string node, chromium;  // Versions.
  std::string command, seed, failOn, completedAt;
  uint64_t cases = 0, elapsedMs = 0, timeoutMs = 0;  // Zero if unknown.
  bool isInterrupted = false;

  // One with only `tool` set, if the campaign does not say.
  Install installOf(std::string_view tool) const;
};

// Throws an Error if the folder holds no campaign, or a file of it is malformed.
CampaignRecord readCampaign(const fs::path& folder);

// Whether a row of causes.json is a new bug, in a tool that the summary's `run.failOn` watches.
bool failsJob(const Json& cause, const Json& summary);

}  // namespace fuzzer
