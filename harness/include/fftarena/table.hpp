#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

/// Text with its control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// Three digits and a unit: "1.25 ms".
std::string format_seconds(double seconds);

/// Columns of text. A row with fewer cells than the header lets its last one run on.
class Table {
 public:
  /// `alignment` has a '<' or '>' for each column.
  Table(std::vector<std::string> header, std::string alignment);

  void add(std::vector<std::string> row);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::string alignment_;
};

}  // namespace fftarena
