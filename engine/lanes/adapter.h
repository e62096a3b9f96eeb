// The seam between the engine and a tool under test.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace fuzzer {

// From best to worst, up to kTimedOut.
enum class Status : uint8_t {
  kAccepted,
  kAcceptedWithErrors,
  kRejected,
  kCrashed,
  kTimedOut,
  kUnsupported,
  kSuspect,  // Stopped at a short deadline. Never reported: only the full timeout makes a hang.
};

inline constexpr std::array<std::string_view, 7> kStatusNames = {
    "accepted",  "accepted_with_errors", "rejected", "crashed",
    "timed_out", "unsupported",          "suspect"};

inline std::string_view nameOf(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

// The reportable status of that name.
inline std::optional<Status> statusNamed(std::string_view name) {
  for (size_t index = 0; index < static_cast<size_t>(Status::kSuspect); ++index) {
    if (kStatusNames[index] == name) return static_cast<Status>(index);
  }
  return std::nullopt;
}

enum class Operation : uint8_t {
  kParse,
  kFormat,     // Print the source again, with a formatter.
  kTransform,  // Rewrite it, as a minifier does.
  kOutline,    // List where its rules and declarations are; see engine/meaning/outline.h.
  kSanitize,   // Of HTML, under a sanitize::Policy.
};

inline constexpr std::array<std::string_view, 5> kOperationNames = {"parse", "format", "transform",
                                                                    "outline", "sanitize"};

inline std::string_view nameOf(Operation operation) {
  return kOperationNames.at(static_cast<size_t>(operation));
}

// One adapter's answer on one text.
struct Result {
  Status status = Status::kAccepted;
  std::string message;
  std::optional<std::string> output;  // From a formatter, or a tool that parses by transforming.
  std::optional<uint32_t> recoverableErrors;
  std::optional<std::string> tree;  // What a sanitizer judged, if it shows that.
  // The lane fills in the rest.
  std::string tool;
  Operation operation = Operation::kParse;
  double durationMs = 0;

  auto fields() {
    return std::tie(status, message, output, recoverableErrors, tree, tool, operation, durationMs);
  }
};

// One result for each adapter, in the adapters' order.
using Results = std::vector<Result>;

enum class Role : uint8_t {
  kNone,
  kSubject,   // The tool that an oracle is about.
  kBaseline,  // The install that the subject is held against.
  kParser,    // Under no test: it reads sanitizers' output, by Operation::kOutline.
};

// What a lane needs to know to load an adapter.
struct AdapterSpec {
  std::string name;
  std::string kind;      // Which loader makes it.
  std::string location;  // A module, a package's install, a program or a command.
  std::string folder;    // Where to search for the package, or to run the command.
  // Roughly the microseconds that it takes on a small case; the reducer asks cheap tools first.
  uint32_t cost = 0;
  // It starts no threads or programs, so that a forked copy of its process works.
  bool survivesFork = false;
  Role role = Role::kNone;

  auto fields() { return std::tie(name, kind, location, folder, cost, survivesFork, role); }
};

inline std::optional<size_t> indexOfRole(const std::vector<AdapterSpec>& adapters, Role role) {
  const auto found = std::ranges::find(adapters, role, &AdapterSpec::role);
  return found == adapters.end() ? std::nullopt : std::optional<size_t>(found - adapters.begin());
}

// The software behind an adapter, as findings record it. Unknown parts are empty.
struct Release {
  std::string packageName;
  std::string version;
  std::string gitHead;

  auto fields() { return std::tie(packageName, version, gitHead); }
};

class Adapter {
 public:
  virtual ~Adapter() = default;
  // May kill the process, or never return: lanes survive both. `source` is valid UTF-8.
  // `options` is a JSON object, or empty.
  virtual Result run(Operation operation, std::string_view source, std::string_view options) = 0;
  // False if `run` would only ever call the operation unsupported.
  virtual bool offers(Operation operation) const { return operation == Operation::kParse; }
  virtual Release release() const = 0;
};

}  // namespace fuzzer
