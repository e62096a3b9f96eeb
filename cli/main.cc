// The program with libnode. It is the command line and, when it starts itself again, Node.
#include "adapters/js/node_host.h"
#include "cli/cli.h"
#include "embed/embed.h"
#include "engine/lanes/linux.h"

namespace {

constexpr const char* kAsNode = "--as-node";

napi_value registerBinding(napi_env env, napi_value exports) {
  return Napi::RegisterModule(env, exports, fuzzer::exportLane);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments[0] == kAsNode) {
    arguments[0] = argv[0];
    return fuzzer::runEmbeddedNode(arguments, registerBinding);
  }
  const std::filesystem::path program = fuzzer::os::ownExecutable();
  return fuzzer::cli::run({program.parent_path().parent_path(), {program, kAsNode}, {program}},
                          arguments);
}
