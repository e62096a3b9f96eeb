// JavaScript values as the engine's. Each throws if the value is of another type.
#pragma once

#include <napi.h>

#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/commands/command.h"

namespace fuzzer::bindings {

// Always valid UTF-8: a lone surrogate becomes U+FFFD.
inline std::string stringOf(Napi::Value value) {
  if (!value.IsString()) throw Error("expected a string");
  return value.As<Napi::String>().Utf8Value();
}

// As if it had been read from a file, which `fs.readFileSync` does without dropping the BOM.
inline std::string sourceOf(Napi::Value value) {
  std::string source = stringOf(value);
  if (source.size() > kMaxSourceBytes) {
    throw Error("the stylesheet is larger than the limit of ", kMaxSourceBytes >> 20, " MiB");
  }
  if (source.starts_with(kBom)) source.erase(0, kBom.size());
  return source;
}

inline std::vector<std::string> stringsOf(Napi::Value value,
                                          std::string (*convert)(Napi::Value) = stringOf) {
  const auto array = value.As<Napi::Array>();
  std::vector<std::string> strings(array.Length());
  for (uint32_t index = 0; index < strings.size(); ++index) strings[index] = convert(array[index]);
  return strings;
}

inline Host hostOf(Napi::Value value) {
  const auto host = value.As<Napi::Object>();
  return {stringOf(host["packageRoot"]), stringsOf(host["nodeCommand"]),
          stringsOf(host["cliCommand"]), nullptr, host.Get("canFork").ToBoolean()};
}

}  // namespace fuzzer::bindings
