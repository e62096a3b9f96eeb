#include "engine/commands/adapter_table.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace fuzzer {

std::vector<AdapterSpec> chooseAdapters(const Options& options) {
  std::vector<AdapterSpec> adapters = {
      {"postcss", "postcss", "", 5, true},
      {"prettier-css", "prettier", "", 150, true},
      {"lightningcss", "lightningcss", "", 16, true},
      {"oxc-css-parser", "oxc", "", 2, true},
  };
  if (const char* driver = std::getenv("OXC_CSS_PARSER_BIN");
      driver != nullptr && *driver != '\0') {
    adapters.back() = {"oxc-css-parser", "oxc-driver", fs::absolute(driver), 1000, false};
  }
  if (!options.has("adapters")) return adapters;

  const std::vector<std::string> wanted = options.list("adapters");
  for (const std::string& name : wanted) {
    if (std::ranges::count(wanted, name) > 1) throw Error("--adapters names ", name, " twice");
    if (std::ranges::count(adapters, name, &AdapterSpec::name) > 0) continue;
    std::vector<std::string> known(adapters.size());
    std::ranges::transform(adapters, known.begin(), &AdapterSpec::name);
    throw Error("there is no adapter named ", name, "; choose from ", join(known, ", "));
  }
  std::erase_if(adapters, [&](const AdapterSpec& spec) {
    return std::ranges::count(wanted, spec.name) == 0;
  });
  return adapters;
}

}  // namespace fuzzer
