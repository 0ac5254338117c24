#include "suites/fft/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/text.hpp>

namespace fftarena::fft {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Syntax parse() {
    Syntax syntax;
    while (flag(syntax)) {
      ++position_;
    }
    if (position_ < text_.size()) {
      syntax.axes = tensor("a flag (o, i, c, r, f, b, d) or a length");
      syntax.interleaved = accept('v');
      if (syntax.interleaved || accept('*')) {
        syntax.batch = tensor("the size of the batch");
      }
    }
    if (position_ < text_.size()) {
      fail(syntax.batch.empty() ? "'x', '*', 'v' or ','" : "'x' or ','");
    }
    return syntax;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw UsageError(position_ < text_.size()
                         ? fmt::format("expected {} at '{}'", wanted, text_.substr(position_))
                         : fmt::format("expected {} at its end", wanted));
  }

  [[nodiscard]] char next() const { return position_ < text_.size() ? text_[position_] : '\0'; }

  bool accept(char letter) {
    const bool found = next() == letter;
    position_ += found ? 1 : 0;
    return found;
  }

  template <class Value>
  static bool choose(std::optional<Value>& slot, Value value, const char* pair) {
    if (slot && *slot != value) {
      throw UsageError(fmt::format("the flags {} exclude each other", pair));
    }
    slot = value;
    return true;
  }

  bool flag(Syntax& syntax) const {
    switch (const char letter = next()) {
      case 'o':
      case 'i':
        return choose(syntax.in_place, letter == 'i', "o and i");
      case 'c':
      case 'r':
        return choose(syntax.domain, letter == 'c' ? Domain::complex : Domain::real, "c and r");
      case 'f':
      case 'b':
        return choose(syntax.direction, letter == 'f' ? Direction::forward : Direction::backward,
                      "f and b");
      case 'd':
        syntax.may_destroy_input = true;
        return true;
      default:
        return false;
    }
  }

  Size number(std::string_view wanted) {
    const std::size_t start = position_;
    if (next() < '0' || next() > '9') {
      fail(wanted);
    }
    position_ = std::min(text_.size(), text_.find_first_not_of("0123456789.^e+", start));
    if (!accept('k')) {
      accept('m');
    }
    return parse_size(std::string_view(text_).substr(start, position_ - start));
  }

  Size stride() { return accept('-') ? -number("a stride") : number("a stride"); }

  std::vector<Axis> tensor(std::string_view wanted) {
    std::vector<Axis> axes;
    while (axes.empty() || accept('x')) {
      Axis axis{number(axes.empty() ? wanted : "a length"), default_stride, default_stride};
      if (axis.length == 0) {
        throw UsageError("lengths must be at least 1");
      }
      if (accept(':')) {
        axis.in_stride = stride();
        axis.out_stride = accept(':') ? stride() : axis.in_stride;
      }
      axes.push_back(axis);
    }
    return axes;
  }

  std::string text_;
  std::size_t position_ = 0;
};

bool is_axis_number(std::string_view part) {
  return !part.empty() && part.find_first_not_of("+-0123456789)") == std::string_view::npos;
}

/// `0,2`, also as a tuple or a list. `plain_spelling` has made `0x2` of `(0,2)`.
std::vector<Size> parse_axes(std::string text) {
  std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == '[' || c == ']'; });
  std::ranges::replace(text, 'x', ',');
  auto words = split(text, ',');
  if (words.size() > 1 && words.back().empty()) {
    words.pop_back();
  }
  std::vector<Size> axes;
  for (const std::string& word : words) {
    int axis = 0;
    const char* end = word.data() + word.size();
    const auto [last, error] = std::from_chars(word.data() + word.starts_with('+'), end, axis);
    if (error != std::errc() || last != end) {
      throw UsageError("it takes the numbers of axes, as in axes=1, axes=0,2 or axes=-2,-1");
    }
    axes.push_back(axis);
  }
  return axes;
}

void read_key(const std::string& key, const std::string& value, Syntax& syntax) {
  if (key == "offset" || key == "memory") {
    (key == "offset" ? syntax.offset : syntax.memory) = parse_size(value);
    return;
  }
  try {
    if (key == "axes") {
      syntax.chosen_axes = parse_axes(value);
    } else if (key == "norm") {
      syntax.norm = parse_choice<Norm>(value, norm_names);
    } else {
      syntax.kind = parse_choice<Kind>(value, kind_names);
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("at {}={}, {}", key, value, error.what()));
  }
}

}  // namespace

std::vector<std::size_t> Syntax::transformed_axes() const {
  const Size rank = std::ssize(axes);
  std::vector<std::size_t> positions(chosen_axes.empty() ? rank : 0);
  std::iota(positions.begin(), positions.end(), 0);
  for (const Size axis : chosen_axes) {
    if (axis < -rank || axis >= rank) {
      throw UsageError(fmt::format("an array of rank {} has no axis {}; its axes are 0 to {}", rank,
                                   axis, rank - 1));
    }
    const auto position = static_cast<std::size_t>((axis + rank) % rank);
    if (std::ranges::count(positions, position) > 0) {
      throw UsageError(fmt::format("axes names axis {} twice", position));
    }
    positions.push_back(position);
  }
  const bool halves_last = domain == Domain::real && kind == Kind::dft && !positions.empty();
  std::sort(positions.begin(), positions.end() - (halves_last ? 1 : 0));
  return positions;
}

Syntax parse_syntax(std::string_view text) {
  const std::vector<std::string> keys{"axes", "kind", "norm", "offset", "memory"};
  auto parts = split(plain_spelling(text), ',');
  // With an input file, a case may be keys alone.
  const bool keys_only = parts.front().find('=') != std::string::npos;
  Syntax syntax = keys_only ? Syntax{} : Parser(parts.front()).parse();
  std::set<std::string> given;
  for (std::size_t i = keys_only ? 0 : 1; i < parts.size(); ++i) {
    auto pair = split(parts[i], '=');
    const std::string& key = pair.front();
    if (pair.size() != 2 || std::ranges::count(keys, key) == 0) {
      throw UsageError(
          fmt::format("expected offset=K or memory=SIZE, or the key axes, kind or norm, at '{}'{}",
                      parts[i], pair.size() == 2 ? suggestion(key, keys) : ""));
    }
    if (!given.insert(key).second) {
      throw UsageError(key + " is given twice");
    }
    while (key == "axes" && i + 1 < parts.size() && is_axis_number(parts[i + 1])) {
      pair.back() += ',' + parts[++i];
    }
    read_key(key, pair.back(), syntax);
  }
  return syntax;
}

}  // namespace fftarena::fft
