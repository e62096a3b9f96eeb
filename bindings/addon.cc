// The addon: the engine, its command line and its lanes, for stock Node. js/native.cjs has the
// types.
#include <napi.h>

#include "adapters/js/node_host.h"
#include "bindings/task.h"
#include "bindings/values.h"
#include "cli/cli.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/json_options.h"

namespace fuzzer::bindings {
namespace {

Napi::Value runCli(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), cli::run(hostOf(info[0]), stringsOf(info[1])));
}

Napi::Value startReducer(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const Options options = optionsFromJson(reductionOptions(), Json::parse(stringOf(info[1])));
  const auto reducer =
      std::make_shared<reduce::Reducer>(sourceOf(info[0]), commands::reductionLimits(options));
  Napi::Object steps = Napi::Object::New(env);
  steps["next"] =
      Napi::Function::New(env, [reducer](const Napi::CallbackInfo& call) -> Napi::Value {
        const auto candidate = reducer->next();
        if (!candidate) return call.Env().Undefined();
        return Napi::String::New(call.Env(), std::string(*candidate));
      });
  steps["accept"] =
      Napi::Function::New(env, [reducer](const Napi::CallbackInfo&) { reducer->accept(); });
  steps["best"] = Napi::Function::New(env, [reducer](const Napi::CallbackInfo& call) {
    return Napi::String::New(call.Env(), reducer->best());
  });
  steps["attempts"] = Napi::Function::New(env, [reducer](const Napi::CallbackInfo& call) {
    return Napi::Number::New(call.Env(), static_cast<double>(reducer->attempts()));
  });
  return steps;
}

Napi::Value describeCommands(const Napi::CallbackInfo& info) {
  Json described;
  for (const Command& command : allCommands()) {
    described[std::string(command.name)] = describeOptions(command.options);
  }
  return Napi::String::New(info.Env(), jsonLine(described));
}

Napi::Object exportAll(Napi::Env env, Napi::Object exports) {
  exports["runCli"] = Napi::Function::New(env, runCli);
  exports["startTask"] = Napi::Function::New(env, startTask);
  exports["startReducer"] = Napi::Function::New(env, startReducer);
  exports["closeLanes"] =
      Napi::Function::New(env, [](const Napi::CallbackInfo&) { warmLanes().clear(); });
  exports["describeCommands"] = Napi::Function::New(env, describeCommands);
  return exportLane(env, exports);
}

}  // namespace
}  // namespace fuzzer::bindings

NAPI_MODULE_INIT() { return Napi::RegisterModule(env, exports, fuzzer::bindings::exportAll); }
