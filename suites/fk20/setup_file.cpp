#include "suites/fk20/setup_file.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "suites/fk20/text_file.hpp"

namespace fftarena::fk20 {
namespace {

void add_point(PointList& list, std::string_view digits) {
  if (std::ssize(digits) != 2 * list.point_bytes) {
    list.fail(list.count(),
              fmt::format("has {} hex digits, and needs {}", digits.size(), 2 * list.point_bytes));
  }
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    list.bytes.push_back(hex_value(digits[i]) << 4 | hex_value(digits[i + 1]));
  }
}

Size read_count(Words& words, const char* group) {
  const bool found = words.advance();
  const std::string_view word = words.word();
  Size count = 0;
  if (!found || std::from_chars(word.begin(), word.end(), count).ptr != word.end() || count < 2 ||
      count > max_powers) {
    words.fail(fmt::format(
        "it should hold the number of points in {}, from 2 to {}, as in trusted_setup.txt", group,
        max_powers));
  }
  return count;
}

SetupFile read_text(const std::string& path, std::string_view text) {
  Words words(path, text);
  const Size g1_count = read_count(words, "G1");
  const Size g2_count = read_count(words, "G2");
  SetupFile file;
  for (const auto& [list, count] : {std::pair(&file.lagrange, g1_count),
                                    std::pair(&file.g2, g2_count), std::pair(&file.g1, g1_count)}) {
    list->source = path;
    for (Size i = 0; i < count; ++i) {
      if (!words.advance()) {
        words.fail(fmt::format("the file is cut short{}: it ends after {} of the {} {}s",
                               i == 0 ? ", or older than EIP-7594" : "", i, count, list->noun));
      }
      list->lines.push_back(words.line());
      add_point(*list, words.digits());
    }
  }
  if (words.advance()) {
    words.fail("there is more after the last G1 power");
  }
  return file;
}

nlohmann::json parse_json(const std::string& path, std::string_view text) {
  // A value takes far more memory than its text, so their number is limited before they are made.
  if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) >
      4 * max_powers) {
    throw UsageError(fmt::format("{}: a list may have {} points at most", path, max_powers));
  }
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(fmt::format("{} is not valid JSON: {:.300}", path, error.what()));
  }
}

SetupFile read_json(const std::string& path, std::string_view text) {
  const nlohmann::json all = parse_json(path, text);
  SetupFile file;
  for (const auto& [list, key] :
       {std::pair(&file.g1, "g1_monomial"), std::pair(&file.lagrange, "g1_lagrange"),
        std::pair(&file.g2, "g2_monomial")}) {
    const auto points = all.find(key);
    if (points == all.end() || !points->is_array() || points->size() < 2 ||
        points->size() > max_powers) {
      throw UsageError(
          fmt::format("{}: it needs a list {} of 2 to {} points, as in trusted_setup_4096.json",
                      path, key, max_powers));
    }
    list->source = fmt::format("{}, in {}", path, key);
    for (const nlohmann::json& point : *points) {
      std::string_view digits = "?";
      if (point.is_string()) {
        digits = point.get_ref<const std::string&>();
      }
      digits.remove_prefix(digits.starts_with("0x") || digits.starts_with("0X") ? 2 : 0);
      if (std::ranges::any_of(digits, [](char letter) { return hex_value(letter) < 0; })) {
        list->fail(list->count(), "is not a string of hex digits");
      }
      add_point(*list, digits);
    }
  }
  if (file.g1.count() != file.lagrange.count()) {
    throw UsageError(fmt::format("{}: g1_monomial has {} points, but g1_lagrange has {}", path,
                                 file.g1.count(), file.lagrange.count()));
  }
  return file;
}

}  // namespace

void PointList::fail(Size point, const std::string& fault) const {
  throw UsageError(fmt::format("{}{}: {} {} {}", source,
                               lines.empty() ? "" : fmt::format(", line {}", lines[point]), noun,
                               point, fault));
}

SetupFile read_setup_file(const std::string& path) {
  const std::string text = decode_text(read_file(path, gibibyte, "no setup is so long"));
  return trim(text).starts_with('{') ? read_json(path, text) : read_text(path, text);
}

}  // namespace fftarena::fk20
