#include "engine/lanes/service.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <optional>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/lanes/linux.h"

namespace fuzzer {
namespace {

constexpr double kPatienceMs = 60'000;

Descriptor connectTo(const char* path) {
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  std::string_view(path).copy(address.sun_path, sizeof address.sun_path - 1);
  const bool connected =
      connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  return connected ? std::move(connection) : Descriptor();
}

// Nothing if the other side went away.
std::optional<std::string> exchange(int socket, std::string_view line) {
  while (!line.empty()) {
    const ssize_t count = send(socket, line.data(), line.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return std::nullopt;
    line.remove_prefix(std::max<ssize_t>(count, 0));
  }
  std::string answer;
  for (std::array<char, 1 << 16> chunk; !answer.ends_with('\n');) {
    const ssize_t count = read(socket, chunk.data(), chunk.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    answer.append(chunk.data(), std::max<ssize_t>(count, 0));
  }
  answer.pop_back();
  return answer;
}

}  // namespace

Service::Service(ServiceSpec spec) : spec_(std::move(spec)) {
  std::string folder = fs::temp_directory_path() / "css-fuzzer-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw systemError("cannot create ", folder);
  address_ = fs::path(folder) / "socket";
  if (address_.native().size() >= sizeof sockaddr_un().sun_path) {
    fs::remove(folder);
    throw Error(address_.string(), " is too long for a socket; set TMPDIR to a shorter path");
  }
  start();
}

Service::~Service() {
  input_ = Descriptor();
  if (pid_ != 0) os::reap(pid_);
  std::error_code ignored;
  fs::remove_all(address_.parent_path(), ignored);
}

void Service::start() {
  os::Pipe input;
  os::Pipe errors;
  fcntl(errors.readEnd.get(), F_SETFL, O_NONBLOCK);
  fcntl(errors.writeEnd.get(), F_SETFL, O_NONBLOCK);
  std::vector<std::string> command = spec_.command;
  command.push_back(address_);
  command.insert(command.end(), spec_.arguments.begin(), spec_.arguments.end());
  pid_ = os::spawn({.command = command,
                    .environment = {"NODE_OPTIONS"},
                    .descriptors = {input.readEnd.get(), -1, errors.writeEnd.get()},
                    .leadsGroup = true});
  input_ = std::move(input.writeEnd);
  errors_ = std::move(errors.readEnd);
}

void Service::keepAlive() {
  int status = 0;
  if (pid_ == 0 || waitpid(pid_, &status, WNOHANG) == 0) return;
  pid_ = 0;
  const bool wasKilled = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (status != 0 && !wasKilled) {
    throw Error(spec_.command.back(), " ended with ", os::describeExit(status), ":\n",
                os::lastWords(errors_.get()));
  }
  const fs::path folder = address_.parent_path();
  fs::remove_all(folder);
  if (mkdir(folder.c_str(), S_IRWXU) != 0) throw systemError("cannot create ", folder.string());
  start();
}

std::string ServiceClient::ask(std::string_view request) {
  const char* address = std::getenv(kServiceVariable);
  if (address == nullptr) throw Error("internal error: this lane has no service");
  const std::string line = cat(request, '\n');
  for (const Stopwatch waited; waited.milliseconds() < kPatienceMs; usleep(5000)) {
    if (!socket_) socket_ = connectTo(address);
    if (!socket_) continue;
    if (auto answer = exchange(socket_.get(), line)) return std::move(*answer);
    hangUp();
  }
  throw Error("nothing answers at ", address);
}

}  // namespace fuzzer
