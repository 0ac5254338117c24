#include "suites/nufft/judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <fftarena/random.hpp>

#include "reference/nufft/answer.hpp"

namespace fftarena::nufft {
namespace {

using Values = std::span<const std::complex<double>>;

constexpr double usual_factor = 5;
constexpr double concentrated_factor = 20;
/// This many points, or values that carry an input, are too few for errors to average out.
constexpr double few = 16;

reference::nufft::Question question_of(const Problem& problem) {
  using reference::nufft::Kind;
  constexpr std::array kinds{Kind::type1, Kind::type2, Kind::type3, Kind::spread,
                             Kind::interpolate};
  return {.kind = kinds.at(static_cast<std::size_t>(problem.type)),
          .lengths = problem.modes,
          .points = problem.points,
          .targets = problem.targets,
          .sign = problem.sign,
          .zero_first = problem.order == Order::fft,
          .tolerance = problem.tolerance,
          .is_single = problem.precision == Precision::f32};
}

/// Of the magnitudes, in some unit.
struct Moments {
  double squares = 0;
  double fourth_powers = 0;
  double largest_square = 0;
};

Moments moments_of(Values values, double unit) {
  double squares = 0;
  double fourth_powers = 0;
  double largest = 0;
#pragma omp parallel for reduction(+ : squares, fourth_powers) \
    reduction(max : largest) if (values.size() > 65536)
  for (const std::complex<double> value : values) {
    const double square = std::norm(value / unit);
    squares += square;
    fourth_powers += square * square;
    largest = std::max(largest, square);
  }
  return {squares, fourth_powers, largest};
}

/// The l2 norm of the output over that of the input, if nothing adds up in phase or cancels. A
/// kernel's own norm is taken as 1.
double natural_gain(const Problem& problem) {
  const auto outputs = static_cast<double>(problem.output_count());
  return std::sqrt(problem.is_one_step() ? outputs / static_cast<double>(problem.mode_count())
                                         : outputs);
}

struct Deviation {
  double squares = 0;
  /// The first element that is not finite, or else the one that is furthest off.
  Size worst = 0;
  double worst_square = 0;

  void merge(const Deviation& other) {
    squares += other.squares;
    if (other.worst_square > worst_square ||
        (other.worst_square == worst_square && other.worst < worst)) {
      worst = other.worst;
      worst_square = other.worst_square;
    }
  }
};

template <class Real>
Deviation deviation_of(const std::complex<Real>* found, Values expected, double unit) {
  Deviation total;
#pragma omp parallel if (expected.size() > 65536)
  {
    Deviation part;
#pragma omp for nowait
    for (Size i = 0; i < std::ssize(expected); ++i) {
      const std::complex<double> value = found[i];
      const bool finite = std::isfinite(value.real()) && std::isfinite(value.imag());
      // The cap keeps sums of finite errors finite.
      const double square =
          finite ? std::min(std::norm((value - expected[i]) / unit), 1e200) : HUGE_VAL;
      part.merge({square, i, square});
    }
#pragma omp critical
    total.merge(part);
  }
  return total;
}

}  // namespace

Refusal tolerance_refusal(const Problem& problem) {
  const bool single = problem.precision == Precision::f32;
  if (problem.tolerance >= (single ? 1e-6 : 1e-14)) {
    return std::nullopt;
  }
  return fmt::format("{} cannot reach a tolerance below {}", to_string(problem.precision),
                     single ? "1e-6" : "1e-14");
}

Size host_bytes_needed(const Problem& problem) {
  // Inputs and answers are kept in double precision.
  const Size kept = 2 * problem.array_bytes() * 8 / problem.real_bytes();
  const auto work = static_cast<Size>(std::min(question_of(problem).work_bytes(), 0x1p62));
  return kept + std::max(problem.array_bytes(), work);
}

Judge::Judge(const Problem& problem, Shape output_shape, Data data, std::uint64_t seed)
    : problem_(problem),
      output_shape_(std::move(output_shape)),
      data_(std::move(data)),
      folding_allowance_(folding_allowance()) {
  for (Size member = 0; member < problem.batch; ++member) {
    members_.push_back(make_member(member, CounterRandom(seed, 0).bits(member)));
  }
}

Judge::Member Judge::make_member(Size member, std::uint64_t seed) const {
  const Size count = problem_.input_count();
  const Values input = Values(data_.values).subspan(member * count, count);
  Member result{.answer = reference::nufft::answer(question_of(problem_),
                                                   {data_.points, data_.targets, input}, seed)};
  double largest = 0;
  for (const std::complex<double> value : input) {
    largest = std::max({largest, std::abs(value.real()), std::abs(value.imag())});
  }
  result.unit = largest > 0 ? largest : 1;

  const Moments in = moments_of(input, result.unit);
  const Moments out = moments_of(result.answer, result.unit);
  const double natural = std::sqrt(in.squares) * natural_gain(problem_);
  result.cancels = std::sqrt(out.squares) < natural / 2;
  result.norm = result.cancels ? natural : std::sqrt(out.squares);
  result.peak = std::sqrt(result.cancels ? natural * natural / std::ssize(result.answer)
                                         : out.largest_square);

  const Size fewest = std::min(problem_.points, problem_.output_count());
  const bool concentrated =
      in.squares * in.squares <= few * in.fourth_powers || static_cast<double>(fewest) <= few;
  result.factor = concentrated ? concentrated_factor : usual_factor;
  return result;
}

double Judge::folding_allowance() const {
  double longest = 0;
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    longest =
        std::max(longest, problem_.type == Type::three
                              ? half_width(data_.points[axis]) * half_width(data_.targets[axis])
                              : static_cast<double>(problem_.modes[axis]));
  }
  return 2 * longest * (problem_.precision == Precision::f32 ? 0x1p-24 : 0x1p-53);
}

double Judge::requested_error() const {
  return std::ranges::max_element(members_, {}, &Member::factor)->factor * problem_.tolerance;
}

template <class Real>
Verdict Judge::compare(const GuardedBuffer& output, double allowance) const {
  const auto* found = reinterpret_cast<const std::complex<Real>*>(output.data());
  const Size count = problem_.output_count();
  const std::string method = question_of(problem_).is_direct() ? "direct" : "sampled";
  Verdict verdict;
  double worst_share = -1;
  for (Size number = 0; number < problem_.batch; ++number) {
    const Member& member = members_[number];
    const Deviation deviation = deviation_of(found + number * count, member.answer, member.unit);
    const double limit = member.factor * problem_.tolerance + allowance;
    const Size element = number * count + deviation.worst;
    const auto index = count > 0 ? std::optional(unravel(element, output_shape_)) : std::nullopt;
    if (std::isinf(deviation.worst_square)) {
      const Size begin = element * problem_.complex_bytes();
      const bool written =
          output.first_touched(begin, begin + problem_.complex_bytes()).has_value();
      return {{.method = method, .l2_limit = limit, .worst = index},
              fmt::format("output element {} {}", format_index(unravel(element, output_shape_)),
                          written ? "is NaN or infinite" : "was never written")};
    }
    // Where the input is all zeros, any error at all is wholly wrong.
    const auto relative = [&](double square, double scale) {
      return scale > 0 ? std::sqrt(square) / scale : (square > 0 ? 1.0 : 0.0);
    };
    const double l2 = relative(deviation.squares, member.norm);
    if (l2 / limit <= worst_share) {
      continue;
    }
    worst_share = l2 / limit;
    verdict.accuracy = {.method = method + (member.cancels ? ", scaled by the input" : ""),
                        .l2 = l2,
                        .l2_limit = limit,
                        .max = relative(deviation.worst_square, member.peak),
                        .worst = index};
    if (l2 > limit) {
      verdict.fault = fmt::format(
          "the relative l2 error{} is {:.2e}, and the limit {:.2e}",
          problem_.batch > 1 ? fmt::format(" of batch member {}", number) : "", l2, limit);
    }
  }
  return verdict;
}

Verdict Judge::judge(const GuardedBuffer& output, bool folds_in_working_precision) const {
  if (problem_.precision == Precision::f64) {
    return compare<double>(output, folding_allowance_);
  }
  return compare<float>(output, folds_in_working_precision ? folding_allowance_ : 0);
}

}  // namespace fftarena::nufft
