#include <fftarena/table.hpp>

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/runtime/shared_library.hpp>

namespace fftarena {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t unlimited = std::numeric_limits<int>::max();
/// Text is not wrapped into less.
constexpr std::size_t min_room = 24;
/// A longer cell gets a line of its own even where there is no limit.
constexpr std::size_t max_heading_cell = 64;
constexpr std::size_t gap = 2;

bool begins_a_character(unsigned char byte) {
  return byte >> 6 != 2;
}

std::size_t length_of(std::string_view text) {
  return std::ranges::count_if(text, begins_a_character);
}

/// How many bytes make the first line: up to a space, or else a comma, or else all that fit.
std::size_t first_line(std::string_view text, std::size_t room) {
  std::size_t end = 0;
  for (std::size_t count = 0; end < text.size(); ++end) {
    if (begins_a_character(text[end]) && count++ == room) {
      break;
    }
  }
  if (end == text.size()) {
    return end;
  }
  const std::size_t space = text.rfind(' ', end);
  const std::size_t comma = text.rfind(',', end - 1);
  const bool has_space = space != text.npos && space > text.find_first_not_of(' ');
  // A word that no line could hold, such as a long case, is better begun on this one.
  if (has_space && (comma == text.npos || comma < space ||
                    length_of(text.substr(space + 1, text.find(' ', end) - space - 1)) <= room)) {
    return space;
  }
  return comma != text.npos ? comma + 1 : end;
}

}  // namespace

std::size_t output_width() {
  winsize window{};
  std::size_t width = std::strtoul(environment_variable("COLUMNS").c_str(), nullptr, 10);
  if (width == 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) {
    width = window.ws_col;
  }
  return width == 0 ? unlimited : std::clamp(width, min_room, unlimited);
}

std::string wrapped(std::string_view text, std::size_t width, std::size_t indent) {
  std::string result;
  for (std::size_t margin = 0; result.empty() || !text.empty(); margin = indent) {
    const std::string_view line =
        text.substr(0, first_line(text, std::max(width, margin + 1) - margin));
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', line.size())));
    result.append(margin, ' ').append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
  }
  return result;
}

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

/// Which columns are shown, and how wide.
class Table::Layout {
 public:
  Layout(const Table& table, std::size_t width)
      : table_(table),
        width_(width),
        widths_(table.alignment_.size()),
        is_shown_(widths_.size(), true) {
    for (const Row& row : table.rows_) {
      const std::size_t aligned = row.size() - (runs_on(row) ? 1 : 0);
      for (std::size_t column = 0; column < aligned; ++column) {
        widths_[column] = std::max(widths_[column], length_of(row[column]));
      }
    }
    const auto heading_widths = std::span(widths_).first(table.heading_columns_);
    if (!fits() ||
        std::ranges::any_of(heading_widths, [](auto one) { return one > max_heading_cell; })) {
      headings_ = table.heading_columns_;
    }
    const Row& header = table.rows_.front();
    for (const std::string& name : table.optional_) {
      if (const auto found = std::ranges::find(header, name); found != header.end() && !fits()) {
        is_shown_[found - header.begin()] = false;
        left_out_.push_back(name);
      }
    }
  }

  [[nodiscard]] std::string text() const {
    std::string result;
    for (const Row& row : table_.rows_) {
      result += (&row == &table_.rows_.front() ? "" : heading_of(row)) + lines_of(row);
    }
    if (!left_out_.empty()) {
      result += wrapped(fmt::format("A wider terminal also shows: {}.", fmt::join(left_out_, ", ")),
                        width_);
    }
    return result;
  }

 private:
  [[nodiscard]] bool runs_on(const Row& row) const { return row.size() < widths_.size(); }

  /// A last column of words needs no room, since it can be wrapped below the others.
  [[nodiscard]] bool fits() const {
    std::size_t total = headings_ > 0 ? gap : 0;
    const std::size_t rigid = widths_.size() - (table_.alignment_.ends_with('<') ? 1 : 0);
    for (std::size_t column = headings_; column < rigid; ++column) {
      total += is_shown_[column] ? widths_[column] + gap : 0;
    }
    return total <= width_ + gap;
  }

  [[nodiscard]] std::string heading_of(const Row& row) const {
    Row cells(row.begin(),
              row.begin() + static_cast<std::ptrdiff_t>(std::min(headings_, row.size())));
    std::erase(cells, "");
    return cells.empty() ? "" : wrapped(fmt::format("{}", fmt::join(cells, "  ")), width_, 2 * gap);
  }

  [[nodiscard]] std::string lines_of(const Row& row) const {
    if (row.size() <= headings_) {
      return "";
    }
    const bool ends_in_words = runs_on(row) || table_.alignment_.ends_with('<');
    std::string line(headings_ > 0 ? gap : 0, ' ');
    for (std::size_t column = headings_; column < row.size() - (ends_in_words ? 1 : 0); ++column) {
      if (is_shown_[column]) {
        const std::string& cell = row[column];
        const std::string padding(widths_[column] - length_of(cell), ' ');
        line += table_.alignment_[column] == '<' ? cell + padding : padding + cell;
        line.append(gap, ' ');
      }
    }
    const std::string_view words = ends_in_words ? row.back() : std::string_view();
    const std::size_t start = length_of(line);
    if (!words.empty() && start + std::min(min_room, length_of(words)) <= width_) {
      std::string rest = wrapped(words, width_ - start);
      for (auto at = rest.find('\n'); at + 1 < rest.size(); at = rest.find('\n', at + 1)) {
        rest.insert(at + 1, start, ' ');
      }
      return line + rest;
    }
    line.erase(line.find_last_not_of(' ') + 1);
    const std::string margin(2 * gap, ' ');
    return (line.empty() && !words.empty() ? "" : wrapped(line, width_, margin.size())) +
           (words.empty() ? "" : wrapped(margin + std::string(words), width_, margin.size()));
  }

  const Table& table_;
  std::size_t width_;
  std::vector<std::size_t> widths_;
  std::vector<bool> is_shown_;
  /// How many first columns are on lines of their own.
  std::size_t headings_ = 0;
  Row left_out_;
};

std::string Table::text(std::size_t width) const {
  return Layout(*this, width).text();
}

}  // namespace fftarena
