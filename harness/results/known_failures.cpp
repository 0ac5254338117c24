#include "harness/results/known_failures.hpp"

#include <fnmatch.h>

#include <algorithm>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "harness/core/text_file.hpp"

namespace fftarena {
namespace {

/// Only `*` is special, and not between two digits, where it belongs to a case.
std::string as_glob(std::string_view text) {
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && text[i] >= '0' && text[i] <= '9';
  };
  std::string glob;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool wild = text[i] == '*' && (i == 0 || !is_digit(i - 1) || !is_digit(i + 1));
    if (!wild && std::string_view("*?[\\").find(text[i]) != std::string_view::npos) {
      glob += '\\';
    }
    glob += text[i];
  }
  return glob;
}

std::string take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return as_glob(word);
}

bool fits(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

}  // namespace

KnownFailures::KnownFailures(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    for (const TextLine& line : read_lines(file, "known failures")) {
      const std::string_view text = line.text;
      if (text.starts_with('#')) {
        continue;
      }
      check_length(text, line.origin);
      const auto mark = std::min(text.find(" #"), text.find("\t#"));
      std::string_view rest = trim(text.substr(0, mark));
      RecordKey pattern{take_word(rest), take_word(rest), take_word(rest), as_glob(rest)};
      if (pattern.variant.empty()) {
        throw UsageError(line.origin + ": write SUITE CASE PRECISION VARIANT  # the reason");
      }
      const auto reason = mark == std::string_view::npos ? "" : trim(text.substr(mark + 2));
      if (reason.empty()) {
        throw UsageError(line.origin + ": a known failure needs a reason, after ' # '");
      }
      lines_.push_back({std::move(pattern), std::string(reason), line.origin});
    }
  }
}

const std::string* KnownFailures::excuse(const RecordKey& key) {
  const auto found = std::ranges::find_if(lines_, [&](const Line& line) {
    const RecordKey& pattern = line.pattern;
    return fits(pattern.suite, key.suite) && fits(pattern.case_key, key.case_key) &&
           fits(pattern.precision, key.precision) && fits(pattern.variant, key.variant);
  });
  if (found == lines_.end()) {
    return nullptr;
  }
  found->used = true;
  return &found->reason;
}

std::vector<std::string> KnownFailures::unused() const {
  std::vector<std::string> origins;
  for (const Line& line : lines_) {
    if (!line.used) {
      origins.push_back(line.origin);
    }
  }
  return origins;
}

}  // namespace fftarena
