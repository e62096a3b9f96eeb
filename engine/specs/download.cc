#include "engine/specs/download.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/lanes/child.h"

namespace fuzzer::specs {

void download(const std::vector<std::string>& command, const std::vector<std::string>& urls,
              const std::atomic<bool>& stop, const std::function<void(size_t, Page)>& onPage) {
  Child downloader(command, Child::Kind::kScript, &stop);
  downloader.send(jsonLine(urls));
  downloader.endInput();
  for (size_t received = 0; received < urls.size(); ++received) {
    const Json reply = Json::parse(downloader.readLine().value_or(""), nullptr, false);
    if (!reply.is_object()) throw Error("the download failed: ", downloader.describeEnd());
    Page page{textAt(reply, "error"), textAt(reply, "html")};
    if (page.error.empty()) {
      for (const Json& link : reply.at("links")) {
        page.links.push_back({link.at("href"), link.at("text"), link.at("around")});
      }
      page.blocks = reply.at("blocks");
    }
    onPage(reply.at("index"), std::move(page));
  }
}

}  // namespace fuzzer::specs
