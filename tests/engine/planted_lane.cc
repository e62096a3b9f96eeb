#include "tests/engine/planted_lane.h"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <csignal>
#include <ctime>

#include "engine/base/error.h"
#include "engine/lanes/keeper.h"

namespace fuzzer {
namespace {

bool isFirstTime(std::string_view source) {
  const std::string path(trim(source.substr(source.find(' '))));
  return static_cast<bool>(Descriptor(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)));
}

struct Steady final : Adapter {
  Result run(Operation, std::string_view, std::string_view) override {
    // A late wake-up must be harmless even where it is not blocked, as on Node's stack.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    raise(kWakeSignal);
    return {.output = cat(calls++)};
  }
  Release release() const override { return {"steady", "1.0.0"}; }
  int calls = 0;
};

struct Faulty final : Adapter {
  Result run(Operation, std::string_view source, std::string_view) override {
    if (source.starts_with("kill-once") || source.starts_with("abort-once")) {
      if (isFirstTime(source)) raise(source[0] == 'k' ? SIGKILL : SIGABRT);
      return {};
    }
    if (contains(source, "abort")) {
      writeAll(STDERR_FILENO, "\nlast words\n");
      std::abort();
    }
    if (source == "compile" && !std::exchange(isCompiled, true)) {
      for (const clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) {
      }
    }
    if (contains(source, "segv")) raise(SIGSEGV);
    if (contains(source, "exit")) _exit(7);
    for (volatile bool spins = contains(source, "spin"); spins;) {
    }
    return contains(source, "reject") ? Result{Status::kRejected, "no"} : Result{};
  }
  Release release() const override { return {"faulty", "2.0.0"}; }
  bool isCompiled = false;
};

struct PlantedHost final : LaneHost {
  std::unique_ptr<Adapter> load(const AdapterSpec& spec) override {
    if (spec.kind == "steady") return std::make_unique<Steady>();
    if (spec.kind == "faulty") return std::make_unique<Faulty>();
    if (spec.kind == "dies") _exit(9);
    throw Error("not installed");
  }
  void afterFork() override {}
  std::string runtimeVersion() const override { return "none"; }
};

}  // namespace

LaneSetup plantedSetup(bool recoversByFork) {
  return {.command = {os::ownExecutable(), kAsLane},
          .adapters = {{"steady", "steady", "", "", 1, recoversByFork},
                       {"faulty", "faulty", "", "", 2, recoversByFork}},
          .timeoutMs = 100,
          .context = wire::encode(JobContext{SOURCE_DIR})};
}

Lanes openLanes(const LaneSetup& setup, size_t jobs) {
  static const std::atomic<bool> kNeverStops;
  return {std::make_shared<LanePool>(setup, jobs), kNeverStops};
}

void runPlantedLane() {
  PlantedHost host;
  runLane(host, makeJobHandler);
}

}  // namespace fuzzer

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' hooks.
// A lane must die of the planted fault's own signal.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "handle_segv=0";
}
// ammonia's names are interned for the life of the process.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:css_fuzzer_rust*sanitizer*Name*new";
}
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() {
  return "print_suppressions=0";
}
// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == fuzzer::kAsLane) fuzzer::runPlantedLane();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
