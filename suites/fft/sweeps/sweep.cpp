#include "suites/fft/sweeps/sweep.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <fftarena/notation.hpp>
#include <fftarena/text.hpp>

#include "suites/fft/sweeps/random_layout.hpp"
#include "suites/fft/sweeps/range.hpp"
#include "suites/fft/syntax.hpp"

namespace fftarena::fft {
namespace {

/// A case has a transform and a batch, and each of their axes has a length and two strides.
constexpr std::size_t max_ranges = std::size_t{6} * Problem::max_rank;

/// The keys that belong to the sweep, apart from those that each of its cases gets.
class Keys {
 public:
  explicit Keys(const std::vector<std::string>& parts) {
    constexpr std::array own{"only", "most", "fill", "count", "seed"};
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const auto pair = split(parts[i], '=');
      if (pair.size() != 2 || std::ranges::count(own, pair[0]) == 0) {
        for_cases_ += ',' + parts[i];
      } else if (!values_.emplace(pair[0], pair[1]).second) {
        throw UsageError(pair[0] + " is given twice");
      }
    }
  }

  [[nodiscard]] const std::string& for_cases() const { return for_cases_; }

  std::optional<std::string> take(const std::string& key) {
    const auto found = values_.extract(key);
    return found ? std::optional(found.mapped()) : std::nullopt;
  }

  std::optional<Size> take_count(const std::string& key) {
    const auto text = take(key);
    if (text && parse_size(*text) == 0) {
      throw UsageError(key + " must be at least 1");
    }
    return text ? std::optional(parse_size(*text)) : std::nullopt;
  }

  void check_all_taken() const {
    if (!values_.empty()) {
      const std::string& key = values_.begin()->first;
      const bool is_random = key == "count" || key == "seed";
      throw UsageError(
          fmt::format("{} goes with {}", key, is_random ? "random" : "a range, such as 1..4096"));
    }
  }

 private:
  Strings values_;
  std::string for_cases_;
};

/// A case's flags and sizes, with holes that its ranges fill.
class Pattern {
 public:
  Pattern(const std::string& text, const Selection& selection) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789km.^e+", at));
      const std::string word = text.substr(at, std::max<std::size_t>(1, end - at));
      at += word.size();
      if (word.find("..") != std::string::npos) {
        if (ranges_.size() == max_ranges) {
          throw UsageError("it has more ranges than a case has lengths and strides");
        }
        ranges_.push_back(range_lengths(word, selection));
        count_ = checked_product(count_, std::ssize(ranges_.back()));
      } else if (word != "n" || ranges_.empty()) {
        pieces_.push_back({word, std::nullopt});
        continue;
      }
      pieces_.push_back({"", ranges_.size() - 1});
      check_sweep_size(count_);
    }
  }

  [[nodiscard]] Size count() const { return count_; }

  /// The last range varies fastest.
  [[nodiscard]] std::string at(Size index) const {
    std::vector<Size> lengths(ranges_.size());
    for (std::size_t i = ranges_.size(); i-- > 0; index /= std::ssize(ranges_[i])) {
      lengths[i] = ranges_[i][index % std::ssize(ranges_[i])];
    }
    std::string text;
    for (const auto& [literal, range] : pieces_) {
      text += range ? std::to_string(lengths[*range]) : literal;
    }
    return text;
  }

 private:
  struct Piece {
    std::string literal;
    std::optional<std::size_t> range;
  };

  std::vector<Piece> pieces_;
  std::vector<std::vector<Size>> ranges_;
  Size count_ = 1;
};

/// With as many members as `points` has room for.
std::string filled(const std::string& text, Size points) {
  const Syntax syntax = parse_syntax(text);
  if (syntax.axes.empty() || !syntax.batch.empty()) {
    throw UsageError("fill sets the batch, so it needs a case with lengths and without one");
  }
  for (const Axis& axis : syntax.axes) {
    points /= axis.length;
  }
  return fmt::format("{}*{}", text, std::max<Size>(1, points));
}

Sweep random_sweep(Keys& keys) {
  const Size count = keys.take_count("count").value_or(100);
  const Size seed = parse_size(keys.take("seed").value_or("1"));
  check_sweep_size(count);
  keys.check_all_taken();
  const bool has_offset = keys.for_cases().find("offset") != std::string::npos;
  return {count, [=](Size index) {
            const std::string text = random_layout(seed, index);
            return (has_offset ? text.substr(0, text.find(',')) : text) + keys.for_cases();
          }};
}

}  // namespace

std::optional<Sweep> parse_sweep(const std::string& text) {
  const auto parts = split(plain_spelling(text), ',');
  Keys keys(parts);
  if (parts.front() == "random") {
    return random_sweep(keys);
  }
  const bool has_range = parts.front().find("..") != std::string::npos;
  const Selection selection =
      has_range ? Selection{keys.take("only"), keys.take_count("most")} : Selection{};
  const auto fill = keys.take_count("fill");
  keys.check_all_taken();
  if (!has_range && !fill) {
    return std::nullopt;
  }
  const Pattern pattern(parts.front(), selection);
  Sweep sweep{pattern.count(), [=](Size index) {
                const std::string sizes = pattern.at(index);
                return (fill ? filled(sizes, *fill) : sizes) + keys.for_cases();
              }};
  // A fault in the writing is in every case, and is best told of the text that the user wrote.
  parse_syntax(sweep.at(0));
  return sweep;
}

}  // namespace fftarena::fft
