#include "harness/run/case_file.hpp"

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {
namespace {

/// Shells need quotes around a case with '*', and spreadsheets put them around one with ','.
std::string_view unquoted(std::string_view text) {
  const bool quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::string_view case_in(std::string_view line) {
  line = unquoted(line);
  return unquoted(trim(line.substr(0, line.find('#'))));
}

}  // namespace

std::vector<TextLine> read_case_file(const std::string& file) {
  std::vector<TextLine> cases;
  for (const TextLine& line : read_lines(file, "cases")) {
    const std::string_view found = case_in(line.text);
    check_length(found, line.origin);
    if (!found.empty()) {
      cases.push_back({std::string(found), line.origin});
    }
  }
  if (cases.empty()) {
    throw UsageError(fmt::format("cannot read cases from '{}': it holds none", file));
  }
  return cases;
}

}  // namespace fftarena
