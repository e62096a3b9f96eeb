#include "embed/embed.h"

#include <dlfcn.h>
#include <node.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

namespace fuzzer {
namespace {

// Unlike `require`, `runMain` heeds --import and --loader.
constexpr const char* kRunMainFile = R"(
  process.cssFuzzerEngine = process._linkedBinding("css_fuzzer");
  require("node:module").runMain();
)";

void report(const std::vector<std::string>& errors) {
  for (const std::string& error : errors) std::cerr << error << '\n';
}

// Modules start `process.execPath` to get another Node, which this program is not. The `node` that
// was installed with libnode is one, of the same version.
void pointAtStockNode(node::Environment* /*env*/, v8::Local<v8::Value> process,
                      v8::Local<v8::Value> /*require*/) {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&node::TearDownOncePerProcess), &library) == 0) return;
  const auto stock =
      std::filesystem::path(library.dli_fname).parent_path().parent_path() / "bin/node";
  if (access(stock.c_str(), X_OK) != 0) return;
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  process.As<v8::Object>()
      ->Set(isolate->GetCurrentContext(), v8::String::NewFromUtf8Literal(isolate, "execPath"),
            v8::String::NewFromUtf8(isolate, stock.c_str()).ToLocalChecked())
      .FromMaybe(false);
}

}  // namespace

int runEmbeddedNode(const std::vector<std::string>& arguments, napi_addon_register_func binding) {
  const auto process = node::InitializeOncePerProcess(arguments);
  report(process->errors());
  if (process->early_return()) return process->exit_code();

  // The inspector starts a thread, which a fork would lose.
  const auto flags = static_cast<node::EnvironmentFlags::Flags>(
      node::EnvironmentFlags::kOwnsProcessState | node::EnvironmentFlags::kNoCreateInspector);
  std::vector<std::string> errors;
  auto setup = node::CommonEnvironmentSetup::Create(process->platform(), &errors, process->args(),
                                                    process->exec_args(), flags);
  report(errors);
  if (!setup) return 1;

  int exitCode = 1;
  {
    const v8::Locker locker(setup->isolate());
    const v8::Isolate::Scope isolateScope(setup->isolate());
    const v8::HandleScope handleScope(setup->isolate());
    const v8::Context::Scope contextScope(setup->context());
    node::AddLinkedBinding(setup->env(), "css_fuzzer", binding, NAPI_VERSION);
    if (!node::LoadEnvironment(setup->env(), kRunMainFile, pointAtStockNode).IsEmpty()) {
      exitCode = node::SpinEventLoop(setup->env()).FromMaybe(1);
    }
    node::Stop(setup->env());
  }
  setup.reset();
  node::TearDownOncePerProcess();
  return exitCode;
}

}  // namespace fuzzer
