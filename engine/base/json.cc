#include "engine/base/json.h"

#include <unordered_map>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace fuzzer {
namespace {

// Copying and printing a value recurse over it.
constexpr size_t kMaxDepth = 200;

// The library's own builder searches an object for each key that it adds. Given a callback to limit
// the depth, it also searches an array for each object.
class JsonBuilder final : public Json::json_sax_t {
 public:
  explicit JsonBuilder(std::string name) : name_(std::move(name)) {}

  Json result() && { return std::move(open_.front().values.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string&) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t&) override { return false; }
  bool start_array(size_t) override { return open(); }
  bool start_object(size_t) override { return open(); }
  bool end_array() override { return add(close().values); }

  bool key(std::string& name) override {
    open_.back().keys.push_back(std::move(name));
    return true;
  }

  bool end_object() override {
    auto [keys, values] = close();
    Json object = objectFor(keys.size());
    auto& members = object.get_ref<Json::object_t&>();
    std::unordered_map<std::string_view, Json*> slots;
    for (size_t index = 0; index < keys.size(); ++index) {
      Json*& slot = slots[keys[index]];
      if (slot == nullptr) slot = &members.emplace_back(keys[index], nullptr).second;
      *slot = std::move(values[index]);
    }
    return add(std::move(object));
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    throw Error(name_, " is not valid JSON: ", describe(error));
  }

 private:
  struct Container {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  bool add(Json value) {
    open_.back().values.push_back(std::move(value));
    return true;
  }

  bool open() {
    if (open_.size() > kMaxDepth) throw Error(name_, " nests deeper than ", kMaxDepth, " levels");
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container closed = std::move(open_.back());
    open_.pop_back();
    return closed;
  }

  std::string name_;
  std::vector<Container> open_{1};
};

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
  JsonBuilder builder(path.string());
  Json::sax_parse(readText(path), &builder);
  return std::move(builder).result();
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
