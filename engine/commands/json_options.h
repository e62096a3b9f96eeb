// Options as a JSON object with camelCase keys: how JavaScript and the config file give them.
#pragma once

#include "engine/base/json.h"
#include "engine/commands/options.h"

namespace fuzzer {

// Throws an Error on an unknown key, a value of the wrong type, or whatever Options refuses.
Options optionsFromJson(const OptionSpecs& specs, const Json& object);

// `{name, kind, help}` for each option.
Json describeOptions(const OptionSpecs& specs);

}  // namespace fuzzer
