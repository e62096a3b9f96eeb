// Values as bytes, between processes of the same build. JSON here would cost as much as a parser.
//
// A struct takes part by listing its members: `auto fields() { return std::tie(a, b); }`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace fuzzer::wire {

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
void write(std::string& out, const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (kIs<T, std::basic_string>) {
    write(out, value.size());
    out += value;
  } else if constexpr (kIs<T, std::optional>) {
    write(out, value.has_value());
    if (value) write(out, *value);
  } else if constexpr (kIs<T, std::vector> || kIs<T, std::map>) {
    write(out, value.size());
    for (const auto& element : value) write(out, element);
  } else if constexpr (kIs<T, std::tuple> || kIs<T, std::pair>) {
    std::apply([&](const auto&... parts) { (write(out, parts), ...); }, value);
  } else if constexpr (kIs<T, std::variant>) {
    write(out, value.index());
    std::visit([&](const auto& chosen) { write(out, chosen); }, value);
  } else {
    write(out, const_cast<T&>(value).fields());
  }
}

template <class T>
T take(std::string_view& in);

// Reads into a default-constructed value from the front of `in`, which shrinks. A string can be
// read as a view into `in`.
template <class T>
void read(std::string_view& in, T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    in.copy(reinterpret_cast<char*>(&value), sizeof value);
    in.remove_prefix(sizeof value);
  } else if constexpr (kIs<T, std::basic_string> || kIs<T, std::basic_string_view>) {
    const auto size = take<size_t>(in);
    value = in.substr(0, size);
    in.remove_prefix(size);
  } else if constexpr (kIs<T, std::optional>) {
    if (take<bool>(in)) value = take<typename T::value_type>(in);
  } else if constexpr (kIs<T, std::vector>) {
    value.resize(take<size_t>(in));
    for (auto& element : value) read(in, element);
  } else if constexpr (kIs<T, std::map>) {
    for (auto left = take<size_t>(in); left > 0; --left) {
      read(in, value[take<typename T::key_type>(in)]);
    }
  } else if constexpr (kIs<T, std::tuple> || kIs<T, std::pair>) {
    std::apply([&](auto&... parts) { (read(in, parts), ...); }, value);
  } else if constexpr (kIs<T, std::variant>) {
    const auto index = take<size_t>(in);
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      ((index == kIndices ? read(in, value.template emplace<kIndices>()) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<T>>());
  } else {
    auto members = value.fields();
    read(in, members);
  }
}

template <class T>
T take(std::string_view& in) {
  T value{};
  read(in, value);
  return value;
}

template <class... Ts>
std::string encode(const Ts&... values) {
  std::string out;
  (write(out, values), ...);
  return out;
}

template <class T>
T decode(std::string_view in) {
  return take<T>(in);
}

}  // namespace fuzzer::wire
