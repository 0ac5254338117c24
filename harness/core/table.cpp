#include <fftarena/table.hpp>

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace fftarena {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return result;
}

std::string format_seconds(double seconds) {
  constexpr std::array units{"ns", "us", "ms", "s"};
  double value = seconds * 1e9;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  const int decimals = static_cast<int>(value < 9.995) + static_cast<int>(value < 99.95);
  return fmt::format("{:.{}f} {}", value, decimals, units.at(unit));
}

Table::Table(std::vector<std::string> header, std::string alignment)
    : rows_{std::move(header)}, alignment_(std::move(alignment)) {}

void Table::add(std::vector<std::string> row) {
  std::ranges::transform(row, row.begin(), printable);
  rows_.push_back(std::move(row));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(alignment_.size());
  const auto aligned_cells = [&](const std::vector<std::string>& row) {
    return row.size() < widths.size() ? row.size() - 1 : row.size();
  };
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < aligned_cells(row); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string result;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string& cell = row[column];
      const std::string gap(column < aligned_cells(row) ? widths[column] - cell.size() : 0, ' ');
      line += (alignment_[column] == '<' ? cell + gap : gap + cell) + "  ";
    }
    result += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return result;
}

}  // namespace fftarena
