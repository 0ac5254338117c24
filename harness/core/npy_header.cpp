#include "harness/core/npy_header.hpp"

#include <set>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {
namespace {

constexpr std::size_t max_header_bytes = mebibyte;
constexpr std::size_t max_axes = 64;

/// The Python literal that a header is: a dictionary of a string, a boolean and a tuple.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::set<std::string> keys;
    expect("{");
    while (!accept("}")) {
      const std::string key = string();
      expect(":");
      if (key == "descr") {
        header.type = type();
      } else if (key == "fortran_order") {
        header.fortran_order = boolean();
      } else if (key == "shape") {
        header.shape = shape();
      } else {
        throw UsageError(fmt::format("its header has an unknown key '{}'", key));
      }
      keys.insert(key);
      accept(",");
    }
    if (keys.size() != 3) {
      throw UsageError("its header lacks one of descr, fortran_order and shape");
    }
    return header;
  }

 private:
  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  [[noreturn]] static void fail(std::string_view wanted) {
    throw UsageError(fmt::format("its header is damaged: expected {}", wanted));
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      fail(fmt::format("'{}'", token));
    }
  }

  std::string string() {
    const char quote = accept("'") ? '\'' : '"';
    if (quote == '"' && !accept("\"")) {
      fail("a string");
    }
    const auto end = rest_.find(quote);
    if (end == std::string_view::npos) {
      fail("the end of a string");
    }
    std::string value(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return value;
  }

  std::string type() {
    if (accept("[")) {
      throw UsageError("it is a structured array; save one numeric field of it instead");
    }
    return string();
  }

  bool boolean() {
    if (accept("True")) {
      return true;
    }
    expect("False");
    return false;
  }

  Shape shape() {
    Shape lengths;
    expect("(");
    while (!accept(")")) {
      const auto digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
      if (digits.empty() || lengths.size() == max_axes) {
        fail("a tuple of lengths");
      }
      lengths.push_back(parse_size(digits));
      rest_.remove_prefix(digits.size());
      accept("L");  // Python 2's long integers
      if (!accept(",") && !rest_.starts_with(")")) {
        fail("',' or ')'");
      }
    }
    return lengths;
  }

  std::string_view rest_;
};

void check_magic(std::string_view file) {
  if (!file.starts_with(npy_magic) && !npy_magic.starts_with(file)) {
    throw UsageError("it is not a .npy file; save the array with numpy.save");
  }
}

}  // namespace

NpyHeader parse_npy_header(std::string_view file) {
  check_magic(file);
  const auto need = [&](std::size_t bytes) {
    if (file.size() < bytes) {
      throw UsageError("it is truncated inside its header");
    }
  };
  const auto byte = [&](std::size_t i) -> std::size_t {
    return static_cast<unsigned char>(file[i]);
  };
  need(8);
  if (byte(6) < 1 || byte(6) > 3) {
    throw UsageError(
        fmt::format("it has format version {}.{}; versions 1 to 3 are known", byte(6), byte(7)));
  }
  const std::size_t start = byte(6) == 1 ? 10 : 12;
  need(start);
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;) {
    length = length << 8 | byte(i);
  }
  if (length > max_header_bytes) {
    throw UsageError(fmt::format("its header claims {} bytes; the limit is 1 MiB", length));
  }
  need(start + length);
  NpyHeader header = DictionaryParser(file.substr(start, length)).parse();
  header.data_offset = static_cast<Size>(start + length);
  return header;
}

std::string format_npy_header(const std::string& type, const Shape& shape) {
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type,
                                 format_shape(shape));
  constexpr Size prefix = 10;
  const Size length = round_up(prefix + std::ssize(text) + 1, 64) - prefix;
  text.resize(length - 1, ' ');
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(length & 0xff) +
         static_cast<char>(length >> 8) + text + '\n';
}

}  // namespace fftarena
