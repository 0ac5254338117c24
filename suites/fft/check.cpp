#include "suites/fft/check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fftarena/memory.hpp>

#include "reference/fft/projection.hpp"
#include "suites/fft/magnitudes.hpp"

namespace fftarena::fft {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64,
              "judging f64 needs a long double that is wider than double");

/// The least size of one element of an answer that errors are measured against. Below it, as in a
/// member of zeros or of subnormal numbers, underflow costs digits that no variant can keep.
template <class High>
High least_scale(const Problem& problem) {
  const auto gain =
      std::sqrt(static_cast<High>(problem.logical_points())) * static_cast<High>(problem.scale());
  return std::max<High>(gain, 1) * smallest_safe_value(problem.precision);
}

template <class High>
double relative(High error, High scale, High least) {
  return static_cast<double>(error / std::max(scale, least));
}

template <class High>
class FullCheck final : public Check {
 public:
  FullCheck(const Problem& problem, const Source& source, ExactTransform<High>& transform)
      : row_length_(problem.axes.back().length),
        points_(problem.points()),
        least_peak_(least_scale<High>(problem)),
        memory_(reference_bytes(problem, Method::full)) {
    source.side().for_each_run([&](const Run& run, Value* values) {
      source.read(run, values);
      std::copy_n(values, run.count, answer(run));
    });
    transform(answer({}));
  }

  [[nodiscard]] High peak(Size members) const {
    High largest = 0;
    std::for_each_n(answer({}), members * points_,
                    [&](auto value) { largest = std::max(largest, std::norm(value)); });
    return std::sqrt(largest);
  }

  [[nodiscard]] Deviation compare(const Side& side, const std::byte* output) const override {
    Deviation worst{.max = 0.0};
    std::vector<Value> values(Side::longest_run);
    for (Size member = 0; member < side.members(); ++member) {
      Sums sums;
      for (Size row = 0; row < side.rows(); ++row) {
        for (Size begin = 0; begin < side.row_length(); begin += Side::longest_run) {
          const Run run{member, row, begin, std::min(Side::longest_run, side.row_length() - begin)};
          side.read(output, run, values.data());
          add(sums, side, run, values.data());
        }
      }
      const double l2 = relative(std::sqrt(sums.error), std::sqrt(sums.answer),
                                 least_peak_ * std::sqrt(static_cast<High>(points_)));
      const double max = relative(std::sqrt(sums.largest_error), std::sqrt(sums.peak), least_peak_);
      if (l2 > worst.l2) {
        worst.l2 = l2;
        worst.l2_member = member;
      }
      if (max > worst.max) {
        worst.max = max;
        worst.max_element = sums.worst_element;
      }
    }
    return worst;
  }

  void write_answer(const Side& side, std::byte* output) const override {
    side.for_each_run([&](const Run& run, Value* values) {
      std::transform(answer(run), answer(run) + run.count, values,
                     [](std::complex<High> value) { return Value(value); });
      side.write(output, run, values);
    });
  }

 private:
  /// Of squared magnitudes.
  struct Sums {
    High error = 0;
    High answer = 0;
    High largest_error = 0;
    High peak = 0;
    Size worst_element = 0;
  };

  [[nodiscard]] std::complex<High>* answer(const Run& run) const {
    return reinterpret_cast<std::complex<High>*>(memory_.data()) + run.member * points_ +
           run.row * row_length_ + run.begin;
  }

  void add(Sums& sums, const Side& side, const Run& run, const Value* values) const {
    const std::complex<High>* expected = answer(run);
    for (Size i = 0; i < run.count; ++i) {
      const High real = expected[i].real();
      const High imag = side.layout().is_complex ? expected[i].imag() : 0;
      const High real_error = values[i].real() - real;
      const High imag_error = values[i].imag() - imag;
      const High error = real_error * real_error + imag_error * imag_error;
      sums.error += error;
      sums.answer += real * real + imag * imag;
      sums.peak = std::max(sums.peak, real * real + imag * imag);
      if (error > sums.largest_error) {
        sums.largest_error = error;
        sums.worst_element = side.number(run) + i;
      }
    }
  }

  Size row_length_;
  Size points_;
  High least_peak_;
  HostMemory memory_;
};

template <class High>
class ProjectionCheck final : public Check {
 public:
  ProjectionCheck(const Problem& problem, const Source& source, std::uint64_t seed)
      : projection_(problem.lengths(), problem.sign(), seed),
        least_norm_(least_scale<High>(problem) * std::sqrt(static_cast<High>(problem.points()))),
        output_storage_(storage(problem.is_real_to_complex())),
        inputs_(projection_.of_input(
            problem.members(), storage(problem.is_complex_to_real()),
            [&](const Run& run, Value* values) { source.read(run, values); })) {
    const auto scale = static_cast<High>(problem.scale());
    for (auto& sums : inputs_) {
      std::ranges::for_each(sums.projections, [&](auto& value) { value *= scale; });
      sums.energy *= scale * scale;
    }
  }

  [[nodiscard]] Deviation compare(const Side& side, const std::byte* output) const override {
    const auto outputs = projection_.of_output(
        side.members(), output_storage_,
        [&](const Run& run, Value* values) { side.read(output, run, values); });
    Deviation worst{.max = std::nullopt};
    for (Size member = 0; member < side.members(); ++member) {
      const double l2 = relative(projection_.error_norm(inputs_[member], outputs[member]),
                                 projection_.answer_norm(inputs_[member]), least_norm_);
      if (l2 > worst.l2) {
        worst.l2 = l2;
        worst.l2_member = member;
      }
    }
    return worst;
  }

 private:
  static reference::Storage storage(bool half) {
    return half ? reference::Storage::half_spectrum : reference::Storage::whole;
  }

  reference::Projection<High> projection_;
  High least_norm_;
  reference::Storage output_storage_;
  std::vector<typename reference::Projection<High>::Sums> inputs_;
};

template <class High>
std::unique_ptr<Check> make_check_in(const Problem& problem, const Source& source, Method method,
                                     std::uint64_t seed, ExactTransform<High>& transform) {
  if (method == Method::full) {
    return std::make_unique<FullCheck<High>>(problem, source, transform);
  }
  return std::make_unique<ProjectionCheck<High>>(problem, source, seed);
}

}  // namespace

template <class High>
void ExactTransform<High>::operator()(std::complex<High>* data) {
  if (problem_.is_complex_to_real()) {
    reference::complete_half_spectrum(problem_.lengths(), problem_.members(), data);
  }
  if (!problem_.is_real_to_real()) {
    dft_(data);
  } else {
    if (!trigonometric_) {
      trigonometric_ = {problem_.lengths(),
                        problem_.members(),
                        {problem_.is_sine(), problem_.type(), problem_.norm == Norm::ortho}};
    }
    (*trigonometric_)(data);
  }
  if (const auto scale = static_cast<High>(problem_.scale()); scale != 1) {
    std::for_each_n(data, problem_.points() * problem_.members(), [&](auto& x) { x *= scale; });
  }
}

double unscaled_peak(Problem problem, const Source& source) {
  problem.norm = Norm::none;
  ExactTransform<double> transform(problem);
  return FullCheck<double>(problem, source, transform).peak(problem.members());
}

Method usual_method(const Problem& problem) {
  const Size affordable = Size{1} << (problem.precision == Precision::f64 ? 22 : 24);
  // The sums that projection keeps for a member are larger than a tiny member itself.
  const bool tiny_members = problem.points() < 32;
  return problem.points() * problem.members() <= affordable || tiny_members ||
                 problem.is_real_to_real()
             ? Method::full
             : Method::projection;
}

Size reference_bytes(const Problem& problem, Method method) {
  const Size values = method == Method::full ? problem.points() : 2 * (reference::draws + 1);
  return problem.members() * values * (problem.precision == Precision::f64 ? 32 : 16);
}

Limits accuracy_limits(const Problem& problem) {
  const double epsilon = precision_traits(problem.precision).epsilon();
  const double levels = std::max(1.0, std::log2(static_cast<double>(problem.logical_points())));
  // Larger primes go through Rader's or Bluestein's algorithm: three transforms in place of one.
  const double unit = epsilon * std::sqrt(levels) * (problem.largest_prime_factor() > 13 ? 2 : 1);
  return {.l2 = 3 * unit, .max = 9 * unit};
}

CheckMaker::CheckMaker(const Problem& problem, Method method)
    : problem_(problem), method_(method), in_double_(problem), for_f64_(problem) {}

std::unique_ptr<Check> CheckMaker::make(const Source& source, std::uint64_t seed) {
  return problem_.precision == Precision::f64
             ? make_check_in(problem_, source, method_, seed, for_f64_)
             : make_check_in(problem_, source, method_, seed, in_double_);
}

}  // namespace fftarena::fft
