#include "engine/base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>

#include <algorithm>
#include <array>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/error.h"

namespace fuzzer {
namespace {

// Writes `path`, and blames `shownPath` for a failure.
void writeFile(const fs::path& path, int flags, std::string_view bytes, const fs::path& shownPath) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | flags,
                             isKeptToOwner(path.parent_path()) ? 0600 : 0666));
  if (file && writeAll(file.get(), bytes)) return;
  const int cause = errno;
  if (file && (flags & O_CREAT) != 0) unlink(path.c_str());
  errno = cause;
  throw systemError("cannot write ", shownPath.string());
}

}  // namespace

std::string readAll(int fd, std::string_view name, size_t maxBytes) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const ssize_t count = read(fd, chunk.data(), chunk.size())) {
    if (count < 0) throw systemError("cannot read ", name);
    bytes.append(chunk.data(), count);
    if (bytes.size() > maxBytes) {
      throw Error(name, " is larger than the limit of ", maxBytes >> 20, " MiB");
    }
  }
  return bytes;
}

std::string readText(const fs::path& path, size_t maxBytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw systemError("cannot read ", path.string());
  const std::string bytes = readAll(file.get(), path.string(), maxBytes);
  std::string text;
  if (!css_fuzzer_decode(rust::slice(bytes), rust::sink(text))) {
    throw Error(path.string(), " is not valid UTF-8, nor UTF-16 with a byte order mark");
  }
  return text;
}

bool writeAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno == EAGAIN) {
      // Node makes a pipe non-blocking for all who share it.
      pollfd watched{fd, POLLOUT, 0};
      poll(&watched, 1, -1);
    } else if (count < 0 && errno != EINTR) {
      return false;
    }
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

void createFile(const fs::path& path, std::string_view bytes) {
  writeFile(path, O_CREAT | O_EXCL, bytes, path);
}

void replaceFile(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // Renaming over a device or a pipe, such as /dev/stdout, would replace the node itself.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    writeFile(path, 0, bytes, path);
    return;
  }
  const fs::path target = fs::exists(path, error) ? fs::canonical(path) : path;
  if (target.has_parent_path()) createFolders(target.parent_path());
  const fs::path draft = cat(target.string(), '.', getpid(), ".tmp");
  writeFile(draft, O_CREAT | O_TRUNC, bytes, path);
  if (rename(draft.c_str(), target.c_str()) != 0) throw systemError("cannot write ", path.string());
}

void createFolders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Error("cannot create the folder ", path.string(), ": ", error.message());
}

bool isKeptToOwner(const fs::path& folder) {
  std::error_code error;
  const fs::perms mode = fs::status(folder, error).permissions();
  return (mode & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none;
}

void keepToOwner(const fs::path& folder) {
  if (isKeptToOwner(folder)) return;
  if (!fs::is_empty(folder))
    throw Error("others can read ", folder.string(),
                ", which is in use; choose a new --out for these findings");
  fs::permissions(folder, fs::perms::owner_all);
}

Descriptor lockFolder(const fs::path& path, bool waits) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || access(path.c_str(), W_OK | X_OK) != 0)
    throw systemError("cannot write to ", path.string());
  // A file system without locks is no reason to refuse.
  if (flock(folder.get(), LOCK_EX | (waits ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK)
    return Descriptor();
  return folder;
}

std::vector<FoundFile> findFiles(const fs::path& root, std::string_view extension) {
  std::vector<FoundFile> found;
  try {
    if (!fs::exists(root)) throw Error(root.string(), " does not exist");
    if (!fs::is_directory(root)) return {{root, root.filename()}};
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (equalsIgnoringCase(entry.path().extension().string(), extension) &&
          entry.is_regular_file()) {
        found.push_back({entry.path(), entry.path().lexically_relative(root)});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot read ", root.string(), ": ", error.code().message());
  }
  // Names that differ only in letter case stay together, as in a locale's order.
  std::ranges::sort(found, {}, [](const FoundFile& file) {
    return std::pair(lowercase(file.name), std::string_view(file.name));
  });
  return found;
}

}  // namespace fuzzer
