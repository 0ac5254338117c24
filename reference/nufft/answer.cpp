#include "reference/nufft/answer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "reference/nufft/gridding.hpp"
#include "reference/nufft/tight_transform.hpp"

namespace fftarena::reference::nufft {
namespace {

constexpr Index sample_size = 16;

double product(const std::vector<Index>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies<>());
}

bool is_one_step(const Question& question) {
  return question.kind == Kind::spread || question.kind == Kind::interpolate;
}

/// The exponential of a semicircle that the suite's `spread` and `interp` are defined by.
template <class Real>
Window<Real> semicircle(double tolerance) {
  int width = 2;
  while (width < 16 && std::pow(10.0, 1 - width) > tolerance * (1 + 1e-9)) {
    ++width;
  }
  const Real beta = width * std::array{2.20, 2.26, 2.38, 2.30}.at(std::min(width - 2, 3));
  return {width, [=](Real t) {
            const Real ratio = 2 * t / static_cast<Real>(width);
            return ratio * ratio < 1 ? std::exp(beta * (std::sqrt(1 - ratio * ratio) - 1)) : 0;
          }};
}

/// Each axis's wave numbers times the sign, in the order in which the modes are stored.
PerAxis<Index> wave_numbers_of(const Question& question) {
  PerAxis<Index> result;
  for (const Index length : question.lengths) {
    auto& numbers = result.emplace_back(length);
    std::iota(numbers.begin(), numbers.end(), -(length / 2));
    if (question.zero_first) {
      std::ranges::rotate(numbers, numbers.begin() + length / 2);
    }
    std::ranges::for_each(numbers, [&](Index& k) { k *= question.sign; });
  }
  return result;
}

template <class Real>
class Solver {
 public:
  Solver(const Question& question, const Data& data, std::uint64_t seed)
      : question_(question), data_(data), tight_(question.tolerance / 100), random_(seed) {}

  Values<double> solve() {
    if (question_.kind == Kind::type3) {
      return type3();
    }
    const auto points = turns_of(data_.points);
    if (!is_one_step(question_)) {
      const auto numbers = wave_numbers_of(question_);
      return question_.kind == Kind::type1 ? type1(points, numbers) : type2(points, numbers);
    }
    const Gridding<Real> gridding{points, question_.lengths, semicircle<Real>(question_.tolerance)};
    const Values<Real> values(data_.values.begin(), data_.values.end());
    const auto result =
        question_.kind == Kind::spread ? gridding.spread(values) : gridding.interpolate(values);
    return {result.begin(), result.end()};
  }

 private:
  Values<double> type1(const PerAxis<Turns>& points, const PerAxis<Index>& numbers) {
    if (question_.is_direct()) {
      return type1_sums<Real>(points, data_.values, numbers);
    }
    // A few wave numbers of each axis, in every combination.
    PerAxis<Index> some_numbers;
    std::vector<Index> modes{0};
    for (const auto& axis : numbers) {
      auto positions = draw(std::ssize(axis), std::array{sample_size, 5L, 3L}[numbers.size() - 1]);
      positions[0] = std::ranges::min_element(axis) - axis.begin();
      positions[1] = std::ranges::max_element(axis) - axis.begin();
      some_numbers.push_back(pick(axis, positions));
      for (const Index outer : std::exchange(modes, {})) {
        for (const Index position : positions) {
          modes.push_back(outer * std::ssize(axis) + position);
        }
      }
    }
    return confirmed(tight_.type1(points, data_.values, numbers), modes,
                     type1_sums<Real>(points, data_.values, some_numbers));
  }

  Values<double> type2(const PerAxis<Turns>& points, const PerAxis<Index>& numbers) {
    if (question_.is_direct()) {
      return type2_sums<Real>(points, data_.values, numbers);
    }
    const auto positions = draw(question_.points, sample_size);
    return confirmed(tight_.type2(points, data_.values, numbers), positions,
                     type2_sums<Real>(pick_points(points, positions), data_.values, numbers));
  }

  Values<double> type3() {
    const auto sums = [&](const PerAxis<double>& targets) {
      return type3_sums<Real>(data_.points, data_.values, targets, question_.sign);
    };
    if (question_.is_direct()) {
      return sums(data_.targets);
    }
    auto positions = draw(question_.targets, sample_size);
    for (std::size_t axis = 0; axis < data_.targets.size(); ++axis) {
      const auto [min, max] = std::ranges::minmax_element(data_.targets[axis]);
      positions[2 * axis] = min - data_.targets[axis].begin();
      positions[2 * axis + 1] = max - data_.targets[axis].begin();
    }
    return confirmed(tight_.type3(data_.points, data_.values, data_.targets, question_.sign),
                     positions, sums(pick_points(data_.targets, positions)));
  }

  std::vector<Index> draw(Index bound, Index count) {
    std::vector<Index> positions(count);
    std::ranges::generate(positions, [&] { return static_cast<Index>(random_() % bound); });
    return positions;
  }

  /// Checks the transform against the direct sums at `positions`, and puts the sums there.
  [[nodiscard]] Values<double> confirmed(Values<double> all, const std::vector<Index>& positions,
                                         const Values<double>& sums) const {
    // A transform's error in any output is bounded by the inputs' magnitudes taken together. It
    // comes near that only where they add up in phase, and so is mostly far below the bound.
    long double squares = 0;
    long double magnitudes = 0;
    for (const std::complex<long double> value : data_.values) {
      squares += std::norm(value);
      magnitudes += std::sqrt(std::norm(value));
    }
    const long double limit =
        question_.tolerance * std::max(std::sqrt(squares), magnitudes / 1000) / 2;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const double difference = std::abs(all[positions[i]] - sums[i]);
      if (!(difference <= limit + question_.tolerance * std::abs(sums[i]) / 2)) {
        throw std::runtime_error(fmt::format(
            "the reference's transform is {:.2e} from the direct sum at output {}, and may be "
            "{:.2e}",
            difference, positions[i], static_cast<double>(limit)));
      }
      all[positions[i]] = sums[i];
    }
    return all;
  }

  const Question& question_;
  const Data& data_;
  TightTransform<Real> tight_;
  std::mt19937_64 random_;
};

bool is_at_previous(const PerAxis<double>& points, Index point) {
  return point > 0 && std::ranges::all_of(points, [&](const std::vector<double>& axis) {
           return axis[point] == axis[point - 1];
         });
}

/// Merges consecutive sources that have the same coordinates. Spreading many equal terms would lose
/// digits even in the reference's precision.
Values<double> answer_to_merged(Question question, const Data& data, std::uint64_t seed) {
  PerAxis<double> points(data.points.size());
  Values<long double> sums;
  for (Index point = 0; point < question.points; ++point) {
    if (!is_at_previous(data.points, point)) {
      sums.emplace_back();
      for (std::size_t axis = 0; axis < points.size(); ++axis) {
        points[axis].push_back(data.points[axis][point]);
      }
    }
    sums.back() += data.values[point];
  }
  question.points = std::ssize(sums);
  return answer(question, {points, data.targets, Values<double>(sums.begin(), sums.end())}, seed);
}

/// The tight transform's window is far from 1, so values beyond this power of two, either way,
/// could leave double's range on the grid.
constexpr int max_safe_exponent = 256;

/// That of the largest part of any value, or 0 if there is none.
int largest_exponent(Input values) {
  double largest = 0;
  for (const std::complex<double> value : values) {
    largest = std::max({largest, std::abs(value.real()), std::abs(value.imag())});
  }
  return largest > 0 && std::isfinite(largest) ? std::ilogb(largest) : 0;
}

Values<double> times_power_of_two(Values<double> values, int exponent) {
  for (std::complex<double>& value : values) {
    value = {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
  }
  return values;
}

}  // namespace

bool Question::is_direct() const {
  const double others = kind == Kind::type3 ? static_cast<double>(targets) : product(lengths);
  const auto count = static_cast<double>(points);
  return is_one_step(*this) || std::min(count, others) <= sample_size ||
         count * others <= (kind == Kind::type3 ? 0x1p16 : 0x1p19);
}

bool Question::is_wide() const {
  const bool is_small = is_direct() && static_cast<double>(points) + product(lengths) <= 0x1p16;
  return !is_single && (is_small || tolerance < 1e-10);
}

double Question::work_bytes() const {
  const double value = is_wide() ? 32 : 16;
  const double for_points = (2 * value + 8.0 * static_cast<double>(lengths.size() + 2)) *
                            static_cast<double>(points + targets);
  if (is_direct()) {
    return for_points + (kind == Kind::type3 ? 0 : 32 * product(lengths));
  }
  double cells = 1;
  for (const Index length : lengths) {
    cells *= kind == Kind::type3 ? 4.0 * static_cast<double>(length + 8)
                                 : 2.0 * static_cast<double>(length);
  }
  return for_points + value * cells;
}

Values<double> answer(const Question& question, const Data& data, std::uint64_t seed) {
  if (const int exponent = largest_exponent(data.values); std::abs(exponent) > max_safe_exponent) {
    const auto near_one = times_power_of_two({data.values.begin(), data.values.end()}, -exponent);
    return times_power_of_two(answer(question, {data.points, data.targets, near_one}, seed),
                              exponent);
  }
  if (question.kind != Kind::type2 && question.kind != Kind::interpolate) {
    Index repeats = 0;
    for (Index point = 0; point < question.points; ++point) {
      repeats += is_at_previous(data.points, point) ? 1 : 0;
    }
    if (2 * repeats > question.points) {
      return answer_to_merged(question, data, seed);
    }
  }
  return question.is_wide() ? Solver<long double>(question, data, seed).solve()
                            : Solver<double>(question, data, seed).solve();
}

}  // namespace fftarena::reference::nufft
