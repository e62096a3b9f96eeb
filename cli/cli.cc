#include "cli/cli.h"

#include <fcntl.h>

#include <csignal>

#include "cli/arguments.h"
#include "cli/campaign_text.h"
#include "cli/terminal.h"
#include "cli/text.h"
#include "engine/base/text.h"
#include "engine/campaign/lanes.h"

namespace fuzzer::cli {
namespace {

std::atomic<bool> stopRequested;
std::atomic<int> stopSignal;

void requestStop(int signal) {
  stopSignal = signal;
  stopRequested = true;
}

// The handlers stay after a first signal: npm passes on a Ctrl-C that we have had ourselves.
void handleSignals() {
  struct sigaction action = {};
  action.sa_handler = requestStop;
  // Without SA_RESTART, so that a write to a full pipe gives way.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    // `nohup` asks us to outlive the terminal.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // A write past the limit on file sizes, or to a closed pipe, then fails with an error.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  // If our parent ignored it, we could not learn how a child has ended.
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

// Otherwise the next file or socket would take the place of a closed stream, and get its text.
void fillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

class TerminalOutput final : public Output {
 public:
  TerminalOutput(Terminal& terminal, const Request& request)
      : terminal_(terminal), request_(request) {}

  void row(const Json& row) override {
    if (request_.json) {
      terminal_.data(jsonLine(row) + '\n');
    } else {
      printText(request_.command->name, {row, rows_++}, terminal_);
    }
  }
  void note(std::string_view text) override { terminal_.err(cat(text, '\n')); }
  void progress(const Progress& progress) override { terminal_.status(progressLine(progress)); }

 private:
  Terminal& terminal_;
  const Request& request_;
  size_t rows_ = 0;
};

// Returns the exit code.
int carryOut(const Host& host, const Request& request, Terminal& terminal) {
  if (request.command == nullptr) {
    terminal.out(request.reply);
    return 0;
  }
  const Options options(request.command->options, request.options);
  TerminalOutput output(terminal, request);
  try {
    return request.command->run({host, options, output, stopRequested}) == Outcome::kDone ? 0 : 1;
  } catch (const Interrupted&) {
    return 128 + (stopSignal != 0 ? stopSignal.load() : SIGPIPE);
  }
}

}  // namespace

int run(const Host& host, const std::vector<std::string>& arguments) {
  handleSignals();
  fillClosedStreams();
  Terminal terminal(stopRequested);
  try {
    const int code = carryOut(host, parseArguments(arguments), terminal);
    // After a hang-up, it is no news that the terminal takes nothing.
    if (code <= 128 || stopSignal == 0) terminal.finish();
    return code;
  } catch (const std::exception& error) {
    terminal.err(cat("css-fuzzer: ", reasonOf(error), '\n'));
    return 2;
  }
}

}  // namespace fuzzer::cli
