#include "engine/meaning/browser/chromium.h"

#include "engine/base/error.h"

namespace fuzzer::meaning::browser {
namespace {

// CSS reads a zero byte as U+FFFD, which leaves it free to part a question's two texts.
std::string withoutZeros(std::string_view text) {
  return replaceAll(text, std::string_view("\0", 1), "\uFFFD");
}

}  // namespace

const std::string& Chromium::answer(Question kind, std::string_view first,
                                    std::string_view second) {
  const auto [entry, isNew] = answers_.try_emplace(
      cat(static_cast<char>(kind), withoutZeros(first), '\0', withoutZeros(second)));
  if (isNew) open_.push_back(&*entry);
  if (!entry->second.isSettled) ++unanswered_;
  return entry->second.text;
}

bool Chromium::settle() {
  if (open_.empty()) return false;
  Json questions = Json::array();
  for (const auto* entry : open_) questions.push_back(entry->first);
  const Json answers = request("questions", std::move(questions)).at("answers");
  for (size_t i = 0; i < open_.size(); ++i) {
    if (answers.at(i).is_string()) open_[i]->second.text = answers[i];
    open_[i]->second.isSettled = true;
  }
  open_.clear();
  return true;
}

Json Chromium::runTrials(Json trials) const {
  if (trials.empty()) return trials;
  return std::move(request("trials", std::move(trials)).at("answers"));
}

std::string Chromium::version() const { return textAt(request("version", true), "version"); }

Json Chromium::request(const char* key, Json value) const {
  Json message;
  message[key] = std::move(value);
  Json reply = Json::parse(ask_(jsonLine(message)), nullptr, false);
  if (!reply.is_object()) throw Error("the browser's answer is not JSON");
  if (reply.contains("error")) throw Error(textAt(reply, "error"));
  return reply;
}

}  // namespace fuzzer::meaning::browser
