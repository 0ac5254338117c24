#include "harness/results/markup.hpp"

#include <fftarena/table.hpp>
#include <fftarena/text.hpp>

#include "harness/core/json.hpp"

namespace fftarena {
namespace {

/// Without control characters, bytes that are not UTF-8, and the two code points that XML bans.
std::string clean(std::string_view text) {
  std::string result = Json::parse(to_text(printable(text))).get<std::string>();
  for (const char* banned : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (auto at = result.find(banned); at != std::string::npos; at = result.find(banned, at)) {
      result.replace(at, 3, "\xef\xbf\xbd");
    }
  }
  return result;
}

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char letter : clean(text)) {
    if (is_among(letter, "&<>\"'")) {
      result += "&#" + std::to_string(static_cast<int>(letter)) + ';';
    } else {
      result += letter;
    }
  }
  return result;
}

std::string markdown_text(std::string_view text) {
  std::string result;
  for (const char letter : clean(text)) {
    result.append(is_among(letter, "\\`*_[]<>|~&#$!") ? "\\" : "") += letter;
  }
  return result;
}

std::string csv_text(std::string_view text) {
  const std::string cleaned = clean(text);
  const std::string_view start = trim(cleaned);
  std::string result = !start.empty() && is_among(start.front(), "=+-@") ? "'" : "";
  for (const char letter : cleaned) {
    result.append(letter == '"' ? 2 : 1, letter);
  }
  // Some spreadsheets split at semicolons.
  return result.find_first_of(",;\"") == std::string::npos ? result : '"' + result + '"';
}

}  // namespace fftarena
