#include "harness/core/json.hpp"

#include <vector>

namespace fftarena {
namespace {

/// Copying and printing a value are recursive.
constexpr std::size_t max_nesting = 64;
/// An object keeps its members' order, so each new one is compared with all before it.
constexpr int max_members = 1024;

bool is_too_intricate(std::string_view text) {
  // For the top level, and each array or object that is open.
  std::vector<int> members{0};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      i += letter == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      members.push_back(0);
    } else if ((letter == ']' || letter == '}') && members.size() > 1) {
      members.pop_back();
    } else if (letter == ':') {
      ++members.back();
    }
    if (members.size() > 1 + max_nesting || members.back() > max_members) {
      return true;
    }
  }
  return false;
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
  if (is_too_intricate(text) || text.find('\0') != std::string_view::npos) {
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
