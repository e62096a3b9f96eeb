#include "engine/commands/oracles.h"

#include "engine/commands/common.h"

namespace fuzzer::commands {
namespace {

constexpr const char* kChromiumVariable = "CSS_FUZZER_CHROMIUM";
// Past this, pages only wait for Chromium's one main thread.
constexpr size_t kMaxPages = 8;

std::string namedChromium(const Options& options) {
  if (options.has("chromium")) return options.text("chromium");
  const char* variable = std::getenv(kChromiumVariable);
  return variable == nullptr ? "" : variable;
}

fs::path chromiumOnPath() {
  const char* path = std::getenv("PATH");
  for (const char* name :
       {"chromium", "chromium-browser", "google-chrome-stable", "google-chrome"}) {
    for (const std::string_view folder : split(path == nullptr ? "" : path, ":")) {
      if (fs::path file = fs::path(folder) / name;
          !folder.empty() && access(file.c_str(), X_OK) == 0)
        return file;
    }
  }
  return {};
}

void sayBrowserIsOff(const Invocation& call, std::string_view reason) {
  call.output.note(cat(reason,
                       ", so no output is judged in a browser: install Chromium "
                       "(sudo apt install chromium), or name it with --chromium."));
}

// Nothing if the browser does not start; `browserError` then says why.
std::optional<Court> tryCourt(const Invocation& call, LaneSetup setup, Oracles oracles,
                              const fs::path& chromium, std::string& browserError) {
  oracles.hasBrowser = !chromium.empty();
  auto context = wire::decode<JobContext>(setup.context);
  context.oracles = oracles;
  setup.context = wire::encode(context);
  setup.loadsFormatters |= oracles.judgeOutput();
  if (oracles.hasBrowser) {
    setup.service = {scriptCommand(call, "js/browser/main.cjs"),
                     {chromium, cat(std::min(jobsOf(call.options), kMaxPages))}};
  }
  const Lanes lanes = openLanes(call, setup);
  const ControlReport report = lanes.runOnce(ControlJob());
  browserError = report.browserError;
  if (!browserError.empty()) return std::nullopt;
  if (!report.faults.empty())
    throw Error("an oracle failed its control: ", join(report.faults, "; "));
  return Court{std::move(setup), lanes, oracles, report.chromiumVersion, report.operations};
}

}  // namespace

Oracles chosenOracles(const Options& options) {
  if (!options.offers("oracles")) return {};
  Oracles oracles{.status = false};
  for (const std::string& name : options.list("oracles")) {
    if (name != "spec" && name != "status" && name != "roundtrip" && name != "meaning")
      throw Error("--oracles takes spec, status, roundtrip and meaning, not ", name);
    oracles.status |= name == "status";
    oracles.roundtrip |= name == "roundtrip";
    oracles.meaning |= name == "meaning";
  }
  return oracles;
}

Court openCourt(const Invocation& call, LaneSetup setup, Oracles oracles) {
  std::string error;
  if (oracles.wantBrowser() && !call.options.has("no-browser")) {
    const std::string named = namedChromium(call.options);
    if (!named.empty() && access(named.c_str(), X_OK) != 0)
      throw systemError("cannot run Chromium as ", named);
    const fs::path chromium = named.empty() ? chromiumOnPath() : fs::absolute(named);
    if (chromium.empty()) {
      sayBrowserIsOff(call, "Chromium was not found");
    } else if (auto court = tryCourt(call, setup, oracles, chromium, error)) {
      return std::move(*court);
    } else if (named.empty()) {
      sayBrowserIsOff(call, cat(chromium.string(), " does not start (", firstLine(error), ')'));
    } else {
      throw Error(named, " does not start: ", error);
    }
  }
  return tryCourt(call, std::move(setup), oracles, {}, error).value();
}

}  // namespace fuzzer::commands
