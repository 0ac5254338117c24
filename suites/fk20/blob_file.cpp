#include "suites/fk20/blob_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/fk20/problem.hpp>
#include <fftarena/memory.hpp>

#include "reference/fk20/scalar.hpp"
#include "suites/fk20/text_file.hpp"

namespace fftarena::fk20 {
namespace {

using reference::fk20::Scalar;

constexpr Size blob_digits = 2 * blob::bytes;

/// A raw blob may be text too, but hardly this kind. A few other letters are taken for mistakes.
bool looks_like_hex(std::string_view contents) {
  const std::string_view start = contents.substr(0, 256);
  const auto is_usual = [](char letter) {
    return hex_value(letter) >= 0 || Words::is_separator(letter) || (letter | 0x20) == 'x';
  };
  return 10 * std::ranges::count_if(start, is_usual) >= 9 * std::ssize(start);
}

std::string wrong_length(Size number, Size bytes) {
  return fmt::format("blob {} has {} bytes, and a blob has {}", number, bytes, blob::bytes);
}

/// Words may be whole blobs, elements, or wrapped lines of any width.
std::vector<std::uint8_t> decode_hex(const std::string& path, std::string_view text) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(text.size() / 2);
  Size count = 0;
  for (Words words(path, text); words.advance();) {
    const std::string_view digits = words.digits();
    const Size size = std::ssize(digits);
    const bool is_whole = size > blob_digits / 2;
    if (is_whole && count % blob_digits != 0) {
      words.fail("before this line, " + wrong_length(count / blob_digits, count % blob_digits / 2));
    }
    if (size % 2 != 0 && (is_whole || words.has_prefix())) {
      words.fail(fmt::format("it has an odd number of hex digits, {}", size));
    }
    if (is_whole && size % blob_digits != 0) {
      words.fail(wrong_length(count / blob_digits, size / 2));
    }
    for (const char digit : digits) {
      if (count++ % 2 == 0) {
        bytes.push_back(hex_value(digit) << 4);
      } else {
        bytes.back() |= hex_value(digit);
      }
    }
  }
  if (count % 2 != 0) {
    throw UsageError(fmt::format("{} has an odd number of hex digits, {}", path, count));
  }
  return bytes;
}

}  // namespace

std::vector<std::uint8_t> read_blobs(const std::string& path) {
  const std::string contents =
      read_file(path, total_host_bytes() / 8, "more blobs could not be judged in this memory");
  const bool is_hex = looks_like_hex(contents);
  auto bytes = is_hex ? decode_hex(path, contents)
                      : std::vector<std::uint8_t>(contents.begin(), contents.end());
  const Size size = std::ssize(bytes);
  if (size == 0 || size % blob::bytes != 0) {
    // A few bytes too many make the last blob long, and are not a short one after it.
    const Size last = std::max<Size>((size + blob::bytes / 2) / blob::bytes, 1) - 1;
    throw UsageError(fmt::format("{}, read as {}: {}", path, is_hex ? "hex" : "raw bytes",
                                 wrong_length(last, size - last * blob::bytes)));
  }
  for (Size i = 0; i < size / scalar_bytes; ++i) {
    Scalar::Bytes element;
    std::copy_n(&bytes[i * scalar_bytes], scalar_bytes, element.begin());
    if (!Scalar::is_below_r(element)) {
      throw UsageError(fmt::format("{}: element {} of blob {} is not below the modulus r", path,
                                   i % blob::elements, i / blob::elements));
    }
  }
  return bytes;
}

}  // namespace fftarena::fk20
