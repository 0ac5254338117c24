#include <fftarena/text.hpp>

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "harness/core/system.hpp"

namespace fftarena {
namespace {

/// The fewest letters to add, drop, replace or swap with the next.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) {
    bytes.erase(0, bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
    return bytes;
  }
  // A unit of 2 bytes becomes at most 3.
  std::string text(bytes.size() / 2 * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw_errno("this system's iconv cannot read UTF-16; save the file as UTF-8");
  }
  char* from = bytes.data() + 2;
  char* to = text.data();
  // An odd last byte is ignored. A shell leaves one when it appends a newline.
  std::size_t left = bytes.size() / 2 * 2 - 2;
  std::size_t room = text.size();
  while (iconv(converter, &from, &left, &to, &room) != 0 && left > 0) {
    std::copy_n(bytes[0] == '\xff' ? "\xfd\xff" : "\xff\xfd", 2, from);
  }
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  std::size_t start = 0;
  bool bracketed = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == separator && !bracketed)) {
      pieces.emplace_back(trim(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '[' || text[i] == ']') {
      bracketed = text[i] == '[';
    }
  }
  return pieces;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  constexpr std::size_t max_word_length = 100;
  if (word.size() > max_word_length) {
    return "";
  }
  const std::string typed = lower_case(word);
  const std::size_t letters = typed.size() - std::min(typed.size(), typed.find_first_not_of('-'));
  // Any name is near to a very short word.
  const std::size_t max_edits = std::min<std::size_t>(letters / 3, 2);
  std::size_t min_distance = max_edits + 2;
  std::string nearest;
  for (const std::string& name : names) {
    const std::string known = lower_case(name.substr(0, max_word_length));
    std::size_t distance = edit_distance(typed, known);
    if (distance > max_edits) {
      // A name that was only begun comes after any slip.
      distance = letters >= 3 && known.starts_with(typed) ? max_edits + 1 : min_distance;
    }
    if (distance < min_distance) {
      min_distance = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : " (did you mean '" + nearest + "'?)";
}

}  // namespace fftarena
