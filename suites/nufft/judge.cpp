#include "suites/nufft/judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <fftarena/random.hpp>

#include "reference/nufft/answer.hpp"
#include "suites/nufft/arrays.hpp"

namespace fftarena::nufft {
namespace {

using ValueSpan = std::span<const std::complex<double>>;

constexpr double usual_factor = 5;
constexpr double concentrated_factor = 20;
/// With this many points or significant input values, or fewer, errors do not average out.
constexpr double few = 16;

/// An output of zeros has an error of 1, so no limit may come near that.
double limit_of(double request, double allowance) {
  return std::min(request + allowance, 0.5);
}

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

/// Statistics of the magnitudes of some values, after dividing them by a unit.
struct Moments {
  double squares = 0;
  double fourth_powers = 0;
  double largest_square = 0;
};

Moments moments_of(ValueSpan values, double unit) {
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
Deviation deviation_of(const std::complex<Real>* found, ValueSpan expected, double unit) {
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
  // Two sets of points and three of values and answers are kept, in double precision.
  const Size values = problem.batch * (problem.input_count() + problem.output_count());
  const Size kept = 2 * problem.array_bytes() * 8 / problem.real_bytes() + 16 * values;
  const auto work = static_cast<Size>(std::min(question_of(problem).work_bytes(), 0x1p62));
  return kept + std::max(problem.array_bytes(), work);
}

Judge::Judge(const Task& task, Data data, std::uint64_t seed, double leniency)
    : task_(task),
      problem_(task.problem),
      data_(std::move(data)),
      folding_allowance_(folding_allowance()) {
  const auto& [points, targets] = *data_.geometry;
  for (Size member = 0; member < problem_.batch; ++member) {
    add_member(reference::nufft::answer(question_of(problem_), {points, targets, values_of(member)},
                                        CounterRandom(seed, 0).bits(member)),
               leniency);
  }
}

Judge::Judge(const Judge& other, const std::function<std::complex<double>(Size)>& factor)
    : task_(other.task_),
      problem_(other.problem_),
      data_(other.data_),
      folding_allowance_(other.folding_allowance_) {
  const Size count = problem_.input_count();
  for (Size member = 0; member < problem_.batch; ++member) {
    const auto scale = [by = factor(member)](std::complex<double>& value) { value *= by; };
    std::for_each_n(data_.values.begin() + member * count, count, scale);
    Values answer = other.members_[member].answer;
    std::ranges::for_each(answer, scale);
    add_member(std::move(answer), 1);
  }
}

ValueSpan Judge::values_of(Size member) const {
  return ValueSpan(data_.values).subspan(member * problem_.input_count(), problem_.input_count());
}

void Judge::add_member(Values answer, double leniency) {
  const ValueSpan input = values_of(std::ssize(members_));
  Member& result = members_.emplace_back(Member{.answer = std::move(answer)});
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
  result.factor = leniency * (concentrated ? concentrated_factor : usual_factor);
}

double Judge::folding_allowance() const {
  double longest = 0;
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    longest = std::max(longest, problem_.type == Type::three
                                    ? half_width(data_.geometry->points[axis]) *
                                          half_width(data_.geometry->targets[axis])
                                    : static_cast<double>(problem_.modes[axis]));
  }
  return longest * precision_traits(problem_.precision).epsilon();
}

double Judge::requested_error() const {
  return limit_of(
      std::ranges::max_element(members_, {}, &Member::factor)->factor * problem_.tolerance, 0);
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
    const double limit = limit_of(member.factor * problem_.tolerance, allowance);
    const Size element = number * count + deviation.worst;
    const auto index =
        count > 0 ? std::optional(unravel(element, task_.output_shape)) : std::nullopt;
    if (std::isinf(deviation.worst_square)) {
      const Size begin = element * problem_.complex_bytes();
      const bool written =
          output.first_touched(begin, begin + problem_.complex_bytes()).has_value();
      return {
          {.method = method, .l2_limit = limit, .worst = index},
          fmt::format("output element {} {}", format_index(unravel(element, task_.output_shape)),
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

double Judge::allowance_for(const VariantBase& variant) const {
  const bool is_allowed = problem_.precision == Precision::f64 ||
                          dynamic_cast<const Variant&>(variant).folds_in_working_precision();
  return is_allowed ? folding_allowance_ : 0;
}

Verdict Judge::judge(HostArrays arrays, const VariantBase& variant) const {
  Verdict verdict = with_real_type(problem_.precision, [&]<class Real>(Real) {
    return compare<Real>(arrays.back(), allowance_for(variant));
  });
  if (!verdict.fault) {
    verdict.fault = changed_input(problem_, data_, arrays);
  }
  return verdict;
}

void Judge::write(int array, GuardedBuffer& buffer) const {
  write_reals(problem_, contents(data_, array), buffer.data());
}

Strings Judge::save(const std::filesystem::path& stem) const {
  return save_data(problem_, data_, stem);
}

void Judge::write_answer(int /*array*/, GuardedBuffer& buffer) const {
  const Size bytes = problem_.output_count() * problem_.complex_bytes();
  for (Size member = 0; member < problem_.batch; ++member) {
    write_reals(problem_, reals_of(members_[member].answer), buffer.data() + member * bytes);
  }
}

Tolerance Judge::tolerance(int /*array*/, const VariantBase& variant) const {
  const double factor = std::ranges::min_element(members_, {}, &Member::factor)->factor;
  // Each part is compared in a separate call, which synchronises the device.
  constexpr Size max_parts = 256;
  return {.relative_l2 = limit_of(factor * problem_.tolerance, allowance_for(variant)),
          .parts = problem_.batch <= max_parts ? problem_.batch : 1};
}

}  // namespace fftarena::nufft
