#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace fuzzer::specs {

struct Link {
  std::string href;
  std::string text;
  std::string around;  // The text of the element that holds it.
};

struct Page {
  std::string error;  // If not empty, there is nothing else.
  std::string html;
  std::vector<Link> links;
  std::vector<std::string> blocks;  // The text of each element that may hold an example.
};

// Runs js/fetch/main.cjs, which `command` names, and hands over each page as it arrives.
void download(const std::vector<std::string>& command, const std::vector<std::string>& urls,
              const std::atomic<bool>& stop, const std::function<void(size_t, Page)>& onPage);

}  // namespace fuzzer::specs
