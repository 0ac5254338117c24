#include "suites/fk20/text_file.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>
#include <fftarena/errors.hpp>

namespace fftarena::fk20 {

std::string read_file(const std::string& path, Size max_bytes, const std::string& limit) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error || !std::filesystem::is_regular_file(status)) {
    throw UsageError(fmt::format("cannot read {}: {}", path,
                                 error ? error.message() : "it is not a regular file"));
  }
  const auto bytes = static_cast<Size>(std::filesystem::file_size(path));
  if (bytes > max_bytes) {
    throw UsageError(fmt::format("{} has {}, and the limit is {}: {}", path, format_bytes(bytes),
                                 format_bytes(max_bytes), limit));
  }
  return read_raw_bytes(path, max_bytes, path);
}

bool Words::is_separator(char letter) {
  return hex_value(letter) < 0 &&
         std::string_view(" \t\r\n\"',[]").find(letter) != std::string::npos;
}

bool Words::advance() {
  std::size_t begin = end_;
  for (; begin < text_.size() && is_separator(text_[begin]); ++begin) {
    if (text_[begin] == '\n' || (text_[begin] == '\r' && text_.substr(begin + 1, 1) != "\n")) {
      ++line_;
      line_start_ = begin + 1;
    }
  }
  end_ = std::find_if(text_.begin() + begin, text_.end(), is_separator) - text_.begin();
  word_ = text_.substr(begin, end_ - begin);
  return !word_.empty();
}

bool Words::has_prefix() const {
  return word_.starts_with("0x") || word_.starts_with("0X");
}

std::string_view Words::digits() const {
  const std::string_view rest = word_.substr(has_prefix() ? 2 : 0);
  const auto* stray = std::ranges::find_if(rest, [](char letter) { return hex_value(letter) < 0; });
  if (stray != rest.end()) {
    const auto code = static_cast<unsigned char>(*stray);
    fail(fmt::format(
        "{} in column {} is no hex digit; the file may hold only hex, alone or in a list",
        code > ' ' && code < 127 ? fmt::format("'{}'", *stray) : fmt::format("byte {:#04x}", code),
        stray - text_.data() - static_cast<Size>(line_start_) + 1));
  }
  return rest;
}

void fail_at_line(const std::string& path, Size line, const std::string& cause) {
  throw UsageError(fmt::format("{}, line {}: {}", path, line, cause));
}

int hex_value(char letter) {
  if (letter >= '0' && letter <= '9') {
    return letter - '0';
  }
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

}  // namespace fftarena::fk20
