#include "harness/run/case_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "harness/core/system.hpp"

namespace fftarena {
namespace {

constexpr Size most_bytes = 4 * mebibyte;
constexpr std::size_t longest_case = 1000;

[[noreturn]] void refuse(const std::string& file, const std::string& cause) {
  throw UsageError(fmt::format("cannot read cases from '{}': {}", file, cause));
}

/// The file may be a pipe, so its size is known only by reading.
std::string read_bytes(const std::string& file) {
  const Descriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (source.get() < 0) {
    refuse(file, std::strerror(errno));
  }
  std::string bytes;
  std::array<char, 65536> piece{};
  while (const auto count = read(source.get(), piece.data(), piece.size())) {
    if (count < 0) {
      refuse(file, std::strerror(errno));
    }
    bytes.append(piece.data(), static_cast<std::size_t>(count));
    if (std::ssize(bytes) > most_bytes) {
      refuse(file, "it is larger than " + format_bytes(most_bytes));
    }
  }
  return bytes;
}

/// As Windows PowerShell saves text. Cases are ASCII, so other characters need not survive.
std::string from_utf16(std::string_view bytes) {
  const std::size_t low = bytes[0] == '\xff' ? 0 : 1;
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const bool ascii = bytes[i + 1 - low] == 0 && (bytes[i + low] & 0x80) == 0;
    text += ascii ? bytes[i + low] : '?';
  }
  return text;
}

/// Shells need quotes around a case with '*', and spreadsheets put them around one with ','.
std::string_view unquoted(std::string_view text) {
  const bool quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::string_view case_in(std::string_view line) {
  // Files that were joined have a byte order mark in the middle.
  constexpr std::string_view mark = "\xef\xbb\xbf";
  line = unquoted(trim(line.substr(line.starts_with(mark) ? mark.size() : 0)));
  return unquoted(trim(line.substr(0, line.find('#'))));
}

}  // namespace

std::vector<CaseLine> read_case_file(const std::string& file) {
  std::string text = read_bytes(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = from_utf16(text);
  }
  if (text.find('\0') != std::string::npos) {
    refuse(file, "it is not text in UTF-8. An array goes to --input");
  }
  std::vector<CaseLine> cases;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    const std::string_view found = case_in(line);
    if (found.size() > longest_case) {
      refuse(file, fmt::format("line {} is longer than {} characters", number, longest_case));
    }
    if (!found.empty()) {
      cases.push_back({std::string(found), fmt::format("{}, line {}", file, number)});
    }
  }
  if (cases.empty()) {
    refuse(file, "it holds none");
  }
  return cases;
}

}  // namespace fftarena
