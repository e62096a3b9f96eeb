#include "engine/commands/adapter_table.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/commands/commands.h"
#include "engine/commands/json_options.h"

namespace fuzzer {
namespace {

using Adapters = std::vector<AdapterSpec>;

constexpr const char* kConfigFile = "css-fuzzer.config.json";

struct KnownTool {
  std::string_view name;
  std::string_view kind;  // For a JS tool, its package.
  uint32_t cost;
  bool survivesFork;
  bool isSanitizer = false;
};

constexpr size_t kDefaultTools = 4;
constexpr auto kTools = std::to_array<KnownTool>({
    {"postcss", "postcss", 5, true},
    {"prettier-css", "prettier", 150, true},
    {"lightningcss", "lightningcss", 16, true},
    {"oxc-css-parser", "oxc", 2, true},
    {"css-tree", "css-tree", 15, true},
    {"csso", "csso", 90, true},
    {"cssnano", "cssnano", 600, true},
    {"biome", "@biomejs/js-api", 400, true},
    {"esbuild", "esbuild", 500, false},
    {"dompurify", "dompurify", 300, true, true},
    {"sanitize-html", "sanitize-html", 60, true, true},
    {"xss", "xss", 12, true, true},
    {"ammonia", "ammonia", 20, true, true},
});
constexpr uint32_t kModuleCost = 50;
constexpr uint32_t kProgramCost = 100;
constexpr uint32_t kDriverCost = 1000;

const KnownTool* findTool(std::string_view word) {
  const auto* found = std::ranges::find_if(
      kTools, [&](const KnownTool& tool) { return tool.name == word || tool.kind == word; });
  return found == kTools.end() ? nullptr : found;
}

AdapterSpec* find(Adapters& adapters, std::string_view name) {
  const auto found = std::ranges::find(adapters, name, &AdapterSpec::name);
  return found == adapters.end() ? nullptr : &*found;
}

// With neither a location nor a folder, our own install.
AdapterSpec specOf(const KnownTool& tool, std::string name, const fs::path& location,
                   const fs::path& folder) {
  if (tool.kind == "oxc" && !location.empty())
    return {std::move(name), "oxc-driver", location, "", kDriverCost};
  return {std::move(name), std::string(tool.kind), location, folder, tool.cost, tool.survivesFork};
}

// `NAME=WHAT`, or a known tool's name alone. Paths are relative to `folder`.
AdapterSpec parseAdapter(std::string_view text, const fs::path& folder) {
  const size_t equals = text.find('=');
  const std::string_view what = equals == std::string_view::npos ? text : text.substr(equals + 1);
  const size_t at = what.find('@', 1);
  const KnownTool* tool = findTool(what.substr(0, at));
  std::string name(text.substr(0, equals));
  if (equals == std::string_view::npos && tool != nullptr) name = tool->name;
  const bool isPlain = std::ranges::all_of(
      name, [](char c) { return isLetter(c) || isDigit(c) || contains("-_.", {&c, 1}); });
  if (name.empty() || !isPlain || what.empty() || what == "cmd:" || what.ends_with('@') ||
      (equals == std::string_view::npos && tool == nullptr)) {
    throw Error(
        "--adapter takes NAME=./module.mjs, NAME=cmd:PROGRAM or NAME=TOOL@PATH, with a name of "
        "letters, digits and hyphens, not \"",
        text, '"');
  }
  const auto resolved = [&](std::string_view path) { return (folder / path).lexically_normal(); };
  if (what.starts_with("cmd:"))
    return {name, "program", std::string(what.substr(4)), folder, kProgramCost};
  if (tool == nullptr) return {name, "module", resolved(what), "", kModuleCost};
  return specOf(*tool, name, at == std::string_view::npos ? "" : resolved(what.substr(at + 1)),
                folder);
}

void addAdapters(Adapters& adapters, const Options& options, const fs::path& folder) {
  if (options.has("local-tools")) {
    for (AdapterSpec& spec : adapters) {
      if (spec.folder.empty()) spec.folder = folder;
    }
  }
  Adapters added;
  for (const std::string& text : options.list("adapter", kNamedSeparator)) {
    const AdapterSpec spec = parseAdapter(text, folder);
    if (find(added, spec.name) != nullptr) throw Error("--adapter names ", spec.name, " twice");
    added.push_back(spec);
    AdapterSpec* replaced = find(adapters, spec.name);
    (replaced != nullptr ? *replaced : adapters.emplace_back()) = spec;
  }
}

AdapterSpec& require(Adapters& adapters, const std::string& name, bool isSanitizer = false) {
  if (AdapterSpec* found = find(adapters, name)) return *found;
  if (const KnownTool* tool = findTool(name);
      tool != nullptr && tool->name == name && tool->isSanitizer == isSanitizer) {
    return adapters.emplace_back(specOf(*tool, name, "", fs::current_path()));
  }
  std::vector<std::string> known(adapters.size());
  std::ranges::transform(adapters, known.begin(), &AdapterSpec::name);
  for (const KnownTool& tool : kTools) {
    if (find(adapters, tool.name) == nullptr && tool.isSanitizer == isSanitizer)
      known.emplace_back(tool.name);
  }
  throw Error("there is no adapter named ", name, "; choose from ", join(known, ", "));
}

void keepOnly(Adapters& adapters, const std::vector<std::string>& wanted,
              bool areSanitizers = false) {
  for (const std::string& name : wanted) {
    if (std::ranges::count(wanted, name) > 1) throw Error("--adapters names ", name, " twice");
    require(adapters, name, areSanitizers);
  }
  std::erase_if(adapters, [&](const AdapterSpec& spec) {
    return std::ranges::count(wanted, spec.name) == 0;
  });
}

// The adapter to hold against the baseline: the only other one, or the last other of its tool.
std::string otherInstall(const Adapters& adapters, const AdapterSpec& baseline) {
  const auto toolOf = [](const AdapterSpec& spec) {
    return spec.kind == "oxc-driver" ? "oxc" : spec.kind;
  };
  const AdapterSpec* found = nullptr;
  for (const AdapterSpec& spec : adapters) {
    if (&spec != &baseline && (adapters.size() == 2 || toolOf(spec) == toolOf(baseline)))
      found = &spec;
  }
  if (found == nullptr) {
    throw Error("there is no other install of ", baseline.name,
                "'s tool to compare it with; name one with --tool");
  }
  return found->name;
}

bool isInstalled(std::string_view package, fs::path folder) {
  for (; !fs::exists(folder / "node_modules" / package / "package.json");
       folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return false;
  }
  return true;
}

Options readConfig(const fs::path& path) {
  const Json config = readJson(path);
  try {
    return optionsFromJson(configOptions(), config);
  } catch (const Error& error) {
    throw Error(path.string(), ": ", error.what());
  }
}

}  // namespace

std::vector<AdapterSpec> chooseAdapters(const Options& options) {
  Adapters adapters;
  const char* driver = std::getenv("OXC_CSS_PARSER_BIN");
  for (const KnownTool& tool : std::span(kTools).first(kDefaultTools)) {
    const bool isDriven = tool.kind == "oxc" && driver != nullptr && *driver != '\0';
    adapters.push_back(
        specOf(tool, std::string(tool.name), isDriven ? fs::absolute(driver) : "", ""));
  }
  const fs::path configPath =
      fs::absolute(options.has("config") ? options.text("config") : kConfigFile);
  const Options config =
      options.has("config") || fs::exists(configPath) ? readConfig(configPath) : Options({}, {});
  addAdapters(adapters, config, configPath.parent_path());
  addAdapters(adapters, options, fs::current_path());

  const Options& selection = options.has("adapters") ? options : config;
  if (selection.has("adapters")) keepOnly(adapters, selection.list("adapters"));
  std::string subject = options.has("tool") ? options.text("tool") : "";
  const Options& comparison =
      options.has("baseline") || !options.offers("baseline") ? options : config;
  if (comparison.has("baseline")) {
    const std::string& name = comparison.text("baseline");
    AdapterSpec& baseline = require(adapters, name);
    baseline.role = Role::kBaseline;
    if (subject.empty()) subject = otherInstall(adapters, baseline);
    if (subject == name) throw Error("--tool and --baseline both name ", name);
    // The other tools have no say in a comparison, and would only slow it down.
    if (!selection.has("adapters")) keepOnly(adapters, {name, subject});
  } else if (!subject.empty() && options.offers("baseline")) {
    throw Error("--tool names the adapter to compare with --baseline, which is missing");
  }
  if (!subject.empty()) require(adapters, subject).role = Role::kSubject;
  return adapters;
}

std::vector<AdapterSpec> chooseSanitizers(const Options& options, const fs::path& packageRoot) {
  Adapters adapters;
  addAdapters(adapters, options, fs::current_path());
  if (options.has("adapters")) keepOnly(adapters, options.list("adapters"), true);
  const bool takesAll = adapters.empty();
  for (const KnownTool& tool : kTools) {
    const bool isThere = tool.kind == "ammonia" || isInstalled(tool.kind, fs::current_path()) ||
                         isInstalled(tool.kind, packageRoot);
    if (takesAll && tool.isSanitizer && isThere) require(adapters, std::string(tool.name), true);
  }
  for (AdapterSpec& spec : adapters) {
    // The user's own install if there is one, and otherwise the one beside us.
    if (findTool(spec.kind) != nullptr && !isInstalled(spec.kind, spec.folder)) spec.folder.clear();
  }
  adapters.push_back(
      {.name = "parse5", .kind = "parse5", .survivesFork = true, .role = Role::kParser});
  return adapters;
}

}  // namespace fuzzer
