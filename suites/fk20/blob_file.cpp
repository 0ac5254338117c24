#include "suites/fk20/blob_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/fk20/problem.hpp>
#include <fftarena/memory.hpp>
#include <fftarena/text.hpp>

#include "suites/fk20/batch.hpp"
#include "suites/fk20/text_file.hpp"

namespace fftarena::fk20 {
namespace {

using reference::fk20::Scalar;

constexpr Size blob_digits = 2 * blob::bytes;

/// A raw blob may hold text, but mostly with a zero byte before each piece. In hex, a few other
/// letters are taken for mistakes.
bool looks_like_hex(std::string_view contents) {
  const std::string_view start = contents.substr(0, 256);
  const auto is_digit = [](char letter) { return hex_value(letter) >= 0; };
  const auto is_usual = [&](char letter) {
    return is_digit(letter) || Words::is_separator(letter) || (letter | 0x20) == 'x';
  };
  const auto is_binary = [](unsigned char byte) { return byte < '\t'; };
  return std::ranges::any_of(start, is_digit) &&
         10 * std::ranges::count_if(start, is_usual) >= 9 * std::ssize(start) &&
         std::ranges::none_of(contents.size() % blob::bytes == 0 ? contents : start, is_binary);
}

/// For a run of bytes that starts with blob `first`. A few too many make its last blob long, and
/// are not a short one after it.
std::string wrong_length(Size first, Size bytes) {
  const Size whole = std::max<Size>((bytes + blob::bytes / 2) / blob::bytes, 1) - 1;
  return fmt::format("blob {} has {} bytes, and a blob has {}", first + whole,
                     bytes - whole * blob::bytes, blob::bytes);
}

/// A value starts at each 0x, and with each word that is longer than half a blob. It is one element
/// or whole blobs, and may go on in further words of any length, as when lines are wrapped.
class HexReader {
 public:
  HexReader(const std::string& path, std::string_view text) : words_(path + " (as hex)", text) {
    bytes_.reserve(text.size() / 2);
  }

  std::vector<std::uint8_t> read() && {
    while (words_.advance()) {
      const std::string_view digits = words_.digits();
      if (line_ == 0 || words_.has_prefix() || std::ssize(digits) > blob_digits / 2) {
        check_value();
        start_ = count_;
        line_ = words_.line();
      }
      for (const char digit : digits) {
        if (count_++ % 2 == 0) {
          bytes_.push_back(hex_value(digit) << 4);
        } else {
          bytes_.back() |= hex_value(digit);
        }
      }
    }
    check_value();
    return std::move(bytes_);
  }

 private:
  void check_value() const {
    const Size size = count_ - start_;
    if (line_ == 0 || size == 2 * scalar_bytes) {
      return;
    }
    const Size number = start_ / blob_digits;
    if (size % 2 != 0) {
      words_.fail_at(line_, fmt::format("it has an odd number of hex digits, {}", size));
    }
    if (start_ % blob_digits != 0) {
      words_.fail_at(line_, fmt::format("element {} of blob {} has {} bytes, and an element has {}",
                                        start_ % blob_digits / 2 / scalar_bytes, number, size / 2,
                                        scalar_bytes));
    }
    if (size == 0 || size % blob_digits != 0) {
      words_.fail_at(line_, wrong_length(number, size / 2));
    }
  }

  Words words_;
  std::vector<std::uint8_t> bytes_;
  /// In digits: all so far, and those before the value that starts on `line_`.
  Size count_ = 0;
  Size start_ = 0;
  Size line_ = 0;
};

}  // namespace

std::vector<std::uint8_t> read_blobs(const std::string& path) {
  std::string contents =
      read_file(path, total_host_bytes() / 8, "more blobs could not be judged in this memory");
  // Raw blobs may begin like a byte order mark by chance, and must get their own error.
  if (std::string text = decode_text(contents);
      contents.size() % blob::bytes != 0 || looks_like_hex(text)) {
    contents = std::move(text);
  }
  const auto has = [&](const char* text) { return contents.find(text) != std::string::npos; };
  if (contents.size() % blob::bytes != 0 && (has("input:") || has("\"input\""))) {
    throw UsageError(path + " looks like a test vector, whose name must end in .yaml or .yml");
  }
  const bool is_hex = looks_like_hex(contents);
  auto bytes = is_hex ? HexReader(path, contents).read()
                      : std::vector<std::uint8_t>(contents.begin(), contents.end());
  const Size size = std::ssize(bytes);
  if (size == 0 || size % blob::bytes != 0) {
    throw UsageError(
        fmt::format("{} (as {}): {}", path, is_hex ? "hex" : "raw bytes", wrong_length(0, size)));
  }
  for (Size i = 0; i < size / scalar_bytes; ++i) {
    if (!Scalar::is_below_r(element_at(bytes, i))) {
      throw UsageError(fmt::format("{}: element {} of blob {} is not below the modulus r", path,
                                   i % blob::elements, i / blob::elements));
    }
  }
  return bytes;
}

}  // namespace fftarena::fk20
