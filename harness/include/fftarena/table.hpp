#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

/// Text with its control characters replaced, so that it holds no escape sequences.
std::string printable(std::string_view text);

/// Three digits and a unit: "1.25 ms".
std::string format_seconds(double seconds);

/// COLUMNS if it is set, or else the width of the terminal that standard output goes to. Elsewhere
/// there is no limit, so that scripts get whole lines.
std::size_t output_width();

/// A paragraph in lines of at most `width` characters, each with its newline. Those after the first
/// are indented.
std::string wrapped(std::string_view text, std::size_t width, std::size_t indent = 0);

/// Columns of text. A row with fewer cells than the header lets its last one run on.
class Table {
 public:
  /// `alignment` has a '<' or '>' for each column.
  Table(std::vector<std::string> header, std::string alignment);

  void add(std::vector<std::string> row);

  /// If the table is too wide, the first `count` cells of each row move to a line of their own. If
  /// it is still too wide, the optional columns are dropped in this order. A last cell is wrapped.
  void set_heading_columns(std::size_t count) { heading_columns_ = count; }
  void set_optional_columns(std::vector<std::string> headings) { optional_ = std::move(headings); }

  [[nodiscard]] std::string text() const { return text(output_width()); }
  [[nodiscard]] std::string text(std::size_t width) const;

 private:
  class Layout;

  std::vector<std::vector<std::string>> rows_;
  std::string alignment_;
  std::size_t heading_columns_ = 0;
  std::vector<std::string> optional_;
};

}  // namespace fftarena
