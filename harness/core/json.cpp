#include "harness/core/json.hpp"

namespace fftarena {
namespace {

/// Copying and printing a value are recursive.
constexpr int deepest_nesting = 64;

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest_nesting; ++i) {
    const char letter = text[i];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      i += letter == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return depth > deepest_nesting;
}

}  // namespace

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string plain_text(const Json& value) {
  if (value.is_null()) {
    return "";
  }
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

std::optional<Json> parse_json(std::string_view text) {
  // The parser would take a zero byte for the end of the text.
  if (nests_too_deeply(text) || text.find('\0') != std::string_view::npos) {
    return std::nullopt;
  }
  Json value = Json::parse(text, nullptr, false);
  return value.is_discarded() ? std::nullopt : std::optional<Json>(std::in_place, std::move(value));
}

const Json& member(const Json& object, const char* name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

}  // namespace fftarena
