#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/files.h"
#include "engine/base/json.h"

namespace fuzzer {

inline constexpr const char* kCampaignSummary = "campaign-summary.json";
inline constexpr const char* kCausesFile = "causes.json";
inline constexpr const char* kDoubtsFile = "doubts.json";
inline constexpr const char* kHuntState = "hunt-state.json";
inline constexpr const char* kRoundTripSummary = "roundtrip-summary.json";

// The name of the file that holds a finding's text.
std::string sourceFileOf(const std::string& id);

struct FindingPaths {
  std::string json;
  std::string css;
};

// Whether this is the name of a finding's .css or .json file, from a round trip or from another
// campaign.
bool isFindingFile(const fs::path& file, bool isRoundTrip);

// A campaign's output folder. It only ever creates files, so it cannot overwrite evidence.
class FindingFolder {
 public:
  // Creates and locks the folder. Throws if it is not writable, or if the campaign could clash with
  // what is there: a summary of that name, findings of the same kind, or another running campaign.
  FindingFolder(fs::path path, std::string summaryName, bool isRoundTrip);

  // Sets the members that open each report and the summary, such as the environment.
  void setEnvelope(const Json& envelope);
  // Writes `<id>.css`, and `<id>.json` with the members of `report` after the envelope's.
  FindingPaths write(const std::string& id, std::string_view source, const Json& report);
  // Takes in a finding of another folder: as hard links, or else as copies.
  void adopt(const fs::path& folder, const std::string& id);
  // Returns the file's path.
  std::string writeCauses(const char* name, const Json& causes) const;
  // Writes `summary` with the list of findings as its last member. Returns its path.
  std::string writeSummary(const Json& summary) const;

 private:
  FindingPaths pathsOf(const std::string& id) const;

  fs::path path_;
  std::string summaryName_;
  Descriptor lock_;
  std::string envelope_;
  std::vector<std::string> ids_;
};

}  // namespace fuzzer
