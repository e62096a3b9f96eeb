#include "engine/report/stored_causes.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/generate/tool_options.h"
#include "engine/report/finding_folder.h"
#include "engine/report/records.h"

namespace fuzzer {
namespace {

using Texts = std::vector<std::string>;

template <class Enum, class Names>
Enum named(const Names& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error("this release does not know \"", name, '"');
  return static_cast<Enum>(found - names.begin());
}

Evidence evidenceFromJson(const Json& row) {
  return {textAt(row, "reason"),  textAt(row, "element"), textAt(row, "property"),
          textAt(row, "before"),  textAt(row, "after"),   textAt(row, "condition"),
          textAt(row, "document")};
}

Objection objectionFromJson(const Json& row, const Cause& cause) {
  // Ahead of the braces: if an initializer throws, GCC 12 twice destroys a nested aggregate
  // before it that is partly constant.
  const auto charge = named<Charge>(kChargeNames, row.value("check", "status"));
  Objection objection{{0, named<Operation>(kOperationNames, row.value("operation", "parse")),
                       optionsText(row.value("options", Json()))},
                      charge,
                      {.message = cause.message, .tool = cause.tool}};
  if (cause.kind == Kind::kCrash) objection.result.status = Status::kCrashed;
  if (cause.kind == Kind::kHang) objection.result.status = Status::kTimedOut;
  if (cause.kind == Kind::kRejectsValid) objection.result.status = Status::kRejected;
  if (row.contains("output")) objection.result.output = row["output"];
  objection.secondOutput = textAt(row, "secondOutput");
  objection.evidence = evidenceFromJson(row.value("evidence", Json()));
  return objection;
}

}  // namespace

CauseBook::Entry entryFromJson(const Json& row) {
  const Json spec = row.value("spec", Json::object());
  Cause cause{.id = row.at("id"),
              .kind = named<Kind>(kKindNames, row.at("kind")),
              .tool = row.at("tool"),
              .title = textAt(row, "title"),
              .pattern = textAt(row, "pattern"),
              .source = row.at("source"),
              .message = textAt(row, "message"),
              .verdict = {named<Validity>(kValidityNames, spec.value("verdict", "unknown")),
                          textAt(spec, "reason"), textAt(spec, "url")}};
  cause.atoms = row.value("atoms", Texts());
  cause.objection = objectionFromJson(row, cause);
  const std::string confirmer = textAt(row, "confirmedBy");
  if (!confirmer.empty())
    cause.confirmation = confirmer == "browser" ? Confirmation::kBrowser : Confirmation::kSpec;
  if (cause.id.ends_with(kDoubtSuffix)) cause.confirmation = Confirmation::kDoubted;
  for (const Json& result : row.value("results", Json::array())) {
    cause.results.push_back({.status = named<Status>(kStatusNames, result.at("status")),
                             .message = textAt(result, "message"),
                             .tool = result.at("parser")});
  }
  return {.cause = std::move(cause),
          .hits = row.value("hits", uint64_t{0}),
          .findings = row.value("findings", Texts()),
          .aliases = row.value("aliases", Texts()),
          .foundAt = {row.value("foundAtMs", uint64_t{0}), row.value("foundAtCase", uint64_t{0})},
          .status = textAt(row, "status"),
          .ignoredBecause = textAt(row, "ignoredBecause")};
}

std::vector<CauseBook::Entry> readCauses(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? path / kCausesFile : path;
  const Json rows = readJson(file);
  const auto refuse = [&](std::string_view reason) {
    return Error(file.string(), " is not a list of causes: ", reason);
  };
  if (!rows.is_array()) throw refuse("it is no array");
  std::vector<CauseBook::Entry> entries;
  try {
    for (const Json& row : rows) entries.push_back(entryFromJson(row));
  } catch (const Json::exception& error) {
    throw refuse(describe(error));
  } catch (const Error& error) {
    throw refuse(error.what());
  }
  return entries;
}

}  // namespace fuzzer
