#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace fftarena {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as file names and drivers' messages may hold, become U+FFFD. Numbers
/// that are not finite become null.
std::string to_text(const Json& value, int indent = -1);

/// A string without its quotes, nothing for null, and anything else as JSON.
std::string plain_text(const Json& value);

/// For text from a file. Empty if it is not JSON in UTF-8, nests more than 64 deep, or has an
/// object of more than 1024 members.
std::optional<Json> parse_json(std::string_view text);

/// Null unless `object` is one, and has that member.
const Json& member(const Json& object, const char* name);

template <class Type>
Json or_null(const std::optional<Type>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace fftarena
