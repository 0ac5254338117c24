#pragma once

// What the readers of blobs and setups share. Errors are UsageErrors that name the file.

#include <string>
#include <string_view>

#include <fftarena/sizes.hpp>

namespace fftarena::fk20 {

/// The bytes of a regular file of at most `max_bytes`. `limit` is the reason for that limit.
std::string read_file(const std::string& path, Size max_bytes, const std::string& limit);

[[noreturn]] void fail_at_line(const std::string& path, Size line, const std::string& cause);

/// The words of a text. White space separates them, as do the quotes, commas and brackets of a
/// list.
class Words {
 public:
  /// The text must outlive this.
  Words(std::string path, std::string_view text) : path_(std::move(path)), text_(text) {}

  static bool is_separator(char letter);

  /// Moves to the next word. Returns false at the end.
  bool advance();

  [[nodiscard]] std::string_view word() const { return word_; }
  [[nodiscard]] bool has_prefix() const;
  /// The word without its 0x, once it is checked to be hex digits.
  [[nodiscard]] std::string_view digits() const;
  [[nodiscard]] Size line() const { return line_; }

  [[noreturn]] void fail(const std::string& cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(Size line, const std::string& cause) const {
    fail_at_line(path_, line, cause);
  }

 private:
  std::string path_;
  std::string_view text_;
  std::string_view word_;
  std::size_t end_ = 0;
  std::size_t line_start_ = 0;
  Size line_ = 1;
};

/// -1 for any other letter.
int hex_value(char letter);

}  // namespace fftarena::fk20
