#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace fftarena {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as file names and drivers' messages may hold, become U+FFFD. Numbers
/// that are not finite become null.
inline std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Type>
Json or_null(const std::optional<Type>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace fftarena
