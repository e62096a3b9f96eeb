#include "cli/cli.h"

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
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    // `nohup` asks us to outlive the terminal.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // A write past the limit on file sizes then fails with an error that we can report.
  std::signal(SIGXFSZ, SIG_IGN);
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

}  // namespace

int run(const Host& host, const std::vector<std::string>& arguments) {
  handleSignals();
  Terminal terminal;
  try {
    const Request request = parseArguments(arguments);
    Outcome outcome = Outcome::kDone;
    if (request.command == nullptr) {
      terminal.out(request.reply);
    } else {
      const Options options(request.command->options, request.options);
      TerminalOutput output(terminal, request);
      outcome = request.command->run({host, options, output, stopRequested});
    }
    terminal.finish();
    return outcome == Outcome::kDone ? 0 : 1;
  } catch (const Interrupted&) {
    return 128 + stopSignal;
  } catch (const std::exception& error) {
    terminal.err(cat("css-fuzzer: ", error.what(), '\n'));
    return 2;
  }
}

}  // namespace fuzzer::cli
