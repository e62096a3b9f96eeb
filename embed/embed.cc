#include "embed/embed.h"

#include <node.h>

#include <iostream>

namespace fuzzer {
namespace {

constexpr const char* kRunMainFile = R"(
  process.cssFuzzerEngine = process._linkedBinding("css_fuzzer");
  require("node:module").createRequire(process.argv[1])(process.argv[1]);
)";

int report(const std::vector<std::string>& errors) {
  for (const std::string& error : errors) std::cerr << error << '\n';
  return 2;
}

}  // namespace

int runEmbeddedNode(const std::vector<std::string>& arguments, napi_addon_register_func binding) {
  const auto process = node::InitializeOncePerProcess(arguments);
  if (process->early_return()) return report(process->errors());

  // The inspector starts a thread, which a fork would lose.
  const auto flags = static_cast<node::EnvironmentFlags::Flags>(
      node::EnvironmentFlags::kOwnsProcessState | node::EnvironmentFlags::kNoCreateInspector);
  std::vector<std::string> errors;
  auto setup = node::CommonEnvironmentSetup::Create(process->platform(), &errors, process->args(),
                                                    process->exec_args(), flags);
  if (!setup) return report(errors);

  int exitCode = 1;
  {
    const v8::Locker locker(setup->isolate());
    const v8::Isolate::Scope isolateScope(setup->isolate());
    const v8::HandleScope handleScope(setup->isolate());
    const v8::Context::Scope contextScope(setup->context());
    node::AddLinkedBinding(setup->env(), "css_fuzzer", binding, NAPI_VERSION);
    if (!node::LoadEnvironment(setup->env(), kRunMainFile).IsEmpty()) {
      exitCode = node::SpinEventLoop(setup->env()).FromMaybe(1);
    }
    node::Stop(setup->env());
  }
  setup.reset();
  node::TearDownOncePerProcess();
  return exitCode;
}

}  // namespace fuzzer
