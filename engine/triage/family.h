// Issue families: known kinds of disagreement, each a shape in the source and the errors it causes.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/files.h"
#include "engine/lanes/runner.h"
#include "engine/triage/shape.h"

namespace fuzzer {

inline constexpr const char* kOurFamilies = "data/families.json";

struct Demand {
  std::string tool;
  Status status = Status::kRejected;
  std::vector<std::string> messages;  // Globs, one of which matches the message's first line.
  bool isOptional = false;            // It applies only if the tool has this status.

  auto fields() { return std::tie(tool, status, messages, isOptional); }
};

// A shape, and what the tools say because of it.
struct Trigger {
  std::string family;
  Shape shape;
  std::vector<Demand> demands;

  auto fields() { return std::tie(family, shape, demands); }
};

struct Family {
  std::string name;
  std::vector<Trigger> triggers;  // One, or in a compound those of its parts.

  auto fields() { return std::tie(name, triggers); }
};

// A finding's place in a family.
struct FamilyClaim {
  std::string key;  // The family and every tool's status. Empty if no family claims the finding.
  // For a compound: the key that each part would have if only its own tool objected.
  std::vector<std::string> partKeys;

  auto fields() { return std::tie(key, partKeys); }
};

// The families of each file in turn. Throws an Error that names the file and family if one is
// malformed.
std::vector<Family> loadFamilies(const std::vector<fs::path>& files);

// The first family whose errors the results have, and whose shape is their cause: with the shape
// taken out of the source, those errors go away. Runs in a lane.
FamilyClaim classify(const std::vector<Family>& families, std::string_view source,
                     const Results& results, Runner& runner);

}  // namespace fuzzer
