#include "engine/base/json.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace fuzzer {
namespace {

// Copying and printing a value recurse over it.
constexpr int kMaxDepth = 200;

}  // namespace

Json objectFor(size_t keys) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(keys);
  return object;
}

std::string textAt(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

std::string describe(const Json::exception& error) {
  const std::string what = error.what();
  return what.substr(what.find("] ") + 2);
}

Json readJson(const std::filesystem::path& path) {
  const auto limitDepth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxDepth) throw Error(path.string(), " nests deeper than ", kMaxDepth, " levels");
    return true;
  };
  try {
    return Json::parse(readText(path), limitDepth);
  } catch (const Json::exception& error) {
    throw Error(path.string(), " is not valid JSON: ", describe(error));
  }
}

std::string jsonLine(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string asciiJson(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string jsonDocument(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fuzzer
