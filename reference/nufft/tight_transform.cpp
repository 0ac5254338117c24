#include "reference/nufft/tight_transform.hpp"

#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <stdexcept>

#include "reference/nufft/gridding.hpp"

namespace fftarena::reference::nufft {
namespace {

/// With m half the width and b = 3 pi / 2, as suits a grid twice as fine as the modes, the window
/// sinh(b r) / (pi r), r = sqrt(m^2 - t^2), has the transform I0(m sqrt(b^2 - v^2)).
template <class Real>
struct KaiserBessel {
  static constexpr Real shape = 3 * std::numbers::pi_v<Real> / 2;
  int width;

  [[nodiscard]] Window<Real> window() const {
    return {width, [half = static_cast<Real>(width) / 2](Real t) {
              const Real r = std::sqrt(std::max((half - t) * (half + t), Real{1e-6}));
              const Real growth = std::exp(shape * r);
              return (growth - 1 / growth) / (2 * std::numbers::pi_v<Real> * r);
            }};
  }

  [[nodiscard]] Real transform(Real v) const {
    const Real quarter_square = static_cast<Real>(width * width) * (shape * shape - v * v) / 16;
    Real sum = 1;
    Real term = 1;
    for (int k = 1; term > sum * std::numeric_limits<Real>::epsilon(); ++k) {
      term *= quarter_square / static_cast<Real>(k * k);
      sum += term;
    }
    return sum;
  }
};

/// The smallest length of at least `min_length` that is 4, 5 or 6 times a power of two.
Index easy_length(Index min_length) {
  for (Index power = 1;; power *= 2) {
    for (const Index length : {4 * power, 5 * power, 6 * power}) {
      if (length >= min_length) {
        return length;
      }
    }
  }
}

/// In place, with the sign +1.
template <class Real>
void transform_grid(Values<Real>& grid, const std::vector<Index>& lengths) {
  std::vector<fftw_iodim64> axes(lengths.size());
  Index stride = 1;
  for (Index axis = std::ssize(lengths) - 1; axis >= 0; stride *= lengths[axis--]) {
    axes[axis] = {lengths[axis], stride, stride};
  }
  const auto run = [&]<class Element>(Element*, auto start, auto share, auto make, auto execute,
                                      auto destroy) {
    start();
    share(grid.size() > 65536 ? omp_get_max_threads() : 1);
    auto* data = reinterpret_cast<Element*>(grid.data());
    auto* plan = make(static_cast<int>(axes.size()), axes.data(), 0, nullptr, data, data,
                      FFTW_BACKWARD, FFTW_ESTIMATE);
    if (plan == nullptr) {
      throw std::runtime_error("FFTW has no plan for the reference's grid");
    }
    execute(plan);
    destroy(plan);
  };
  if constexpr (std::is_same_v<Real, double>) {
    run(static_cast<fftw_complex*>(nullptr), fftw_init_threads, fftw_plan_with_nthreads,
        fftw_plan_guru64_dft, fftw_execute, fftw_destroy_plan);
  } else {
    run(static_cast<fftwl_complex*>(nullptr), fftwl_init_threads, fftwl_plan_with_nthreads,
        fftwl_plan_guru64_dft, fftwl_execute, fftwl_destroy_plan);
  }
}

/// Where modes lie on a fine grid, and what they are divided by.
template <class Real>
class ModeMap {
 public:
  ModeMap(const PerAxis<Index>& wave_numbers, const KaiserBessel<Real>& kernel) {
    for (const auto& numbers : wave_numbers) {
      const Index length = lengths.emplace_back(easy_length(2 * std::ssize(numbers)));
      auto& places = axes_.emplace_back(numbers.size());
#pragma omp parallel for if (numbers.size() > 4096)
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        places[i] = {(numbers[i] + length) % length,
                     kernel.transform(static_cast<Real>(two_pi * numbers[i] / length))};
      }
      modes *= std::ssize(numbers);
      cells *= length;
    }
  }

  /// Calls `visit(mode, cell, divisor)` on all threads.
  template <class Visit>
  void for_each(const Visit& visit) const {
#pragma omp parallel for if (modes > 4096)
    for (Index mode = 0; mode < modes; ++mode) {
      Index cell = 0;
      Real divisor = 1;
      for (Index axis = std::ssize(axes_) - 1, rest = mode, stride = 1; axis >= 0; --axis) {
        const auto& [place, part] = axes_[axis][rest % axes_[axis].size()];
        cell += place * stride;
        divisor *= part;
        rest /= std::ssize(axes_[axis]);
        stride *= lengths[axis];
      }
      visit(mode, cell, divisor);
    }
  }

  std::vector<Index> lengths;
  Index modes = 1;
  Index cells = 1;

 private:
  PerAxis<std::pair<Index, Real>> axes_;
};

template <class Real, class Modes>
Values<Real> evaluate(const KaiserBessel<Real>& kernel, const PerAxis<Turns>& points,
                      const Modes& modes, const PerAxis<Index>& wave_numbers) {
  const ModeMap<Real> map(wave_numbers, kernel);
  auto grid = zeros<std::complex<Real>>(map.cells);
  map.for_each([&](Index mode, Index cell, Real divisor) {
    grid[cell] = std::complex<Real>(modes[mode]) / divisor;
  });
  transform_grid(grid, map.lengths);
  return Gridding<Real>{points, map.lengths, kernel.window()}.interpolate(grid);
}

/// The middle of some coordinates, and how far they reach from it.
std::pair<double, long double> extent(const std::vector<double>& coordinates) {
  const auto [low, high] = std::ranges::minmax(coordinates);
  const double middle = low / 2 + high / 2;
  return {middle, std::max(high - static_cast<long double>(middle),
                           middle - static_cast<long double>(low))};
}

}  // namespace

std::string fftw_release() {
  return fftw_version;
}

template <class Real>
TightTransform<Real>::TightTransform(double accuracy)
    : width_(
          std::min(widest_window, static_cast<int>(std::ceil(1 - 1.04 * std::log10(accuracy))))) {}

template <class Real>
Values<double> TightTransform<Real>::type1(const PerAxis<Turns>& points, Input strengths,
                                           const PerAxis<Index>& wave_numbers) const {
  const KaiserBessel<Real> kernel{width_};
  const ModeMap<Real> map(wave_numbers, kernel);
  Values<Real> grid = Gridding<Real>{points, map.lengths, kernel.window()}.spread(
      {strengths.begin(), strengths.end()});
  transform_grid(grid, map.lengths);
  auto result = zeros<std::complex<double>>(map.modes);
  map.for_each([&](Index mode, Index cell, Real divisor) {
    result[mode] = std::complex<double>(grid[cell] / divisor);
  });
  return result;
}

template <class Real>
Values<double> TightTransform<Real>::type2(const PerAxis<Turns>& points, Input modes,
                                           const PerAxis<Index>& wave_numbers) const {
  const auto result = evaluate(KaiserBessel<Real>{width_}, points, modes, wave_numbers);
  return {result.begin(), result.end()};
}

// With x = C + x' and q = D + q', q x = D x + q' C + q' x'. The last term is a type 2 at q' of the
// sources spread on a grid, whose cells are short enough that q' x' changes by at most pi/2 in
// each.
template <class Real>
Values<double> TightTransform<Real>::type3(const PerAxis<double>& points, Input strengths,
                                           const PerAxis<double>& targets, int sign) const {
  const KaiserBessel<Real> kernel{width_};
  Values<Real> weights(strengths.begin(), strengths.end());
  Values<Real> factors(targets[0].size(), 1);
  PerAxis<Turns> sources;
  PerAxis<Turns> frequencies;
  PerAxis<Index> wave_numbers;
  std::vector<Index> lengths;
  for (std::size_t axis = 0; axis < points.size(); ++axis) {
    const std::vector<double>& x = points[axis];
    const std::vector<double>& q = targets[axis];
    const auto source_box = extent(x);
    const auto target_box = extent(q);
    const long double cell =
        two_pi / 4 / std::max(target_box.second, 1 / (source_box.second + 1e-1000L));
    const Index length =
        lengths.emplace_back(2 * (static_cast<Index>(source_box.second / cell) + width_ / 2 + 2));
    auto& numbers = wave_numbers.emplace_back(length);
    for (Index l = 0; l < length; ++l) {
      numbers[l] = sign * (l < length / 2 ? l : l - length);
    }
    auto& source = sources.emplace_back(x.size());
    auto& frequency = frequencies.emplace_back(q.size());
#pragma omp parallel for
    for (std::size_t j = 0; j < x.size(); ++j) {
      source[j] = wrap_turns((x[j] - static_cast<long double>(source_box.first)) / cell / length);
      weights[j] *= wave_of_product<Real>(sign * target_box.first, x[j]);
    }
#pragma omp parallel for
    for (std::size_t m = 0; m < q.size(); ++m) {
      const long double v = (q[m] - static_cast<long double>(target_box.first)) * cell;
      frequency[m] = wrap_turns(v / two_pi);
      factors[m] *= wave_of_product<Real>(sign * source_box.first, q[m]) *
                    wave_of_product<Real>(-sign * source_box.first, target_box.first) /
                    kernel.transform(static_cast<Real>(v));
    }
  }
  const auto grid = Gridding<Real>{sources, lengths, kernel.window()}.spread(weights);
  const auto sums = evaluate(kernel, frequencies, grid, wave_numbers);
  Values<double> result(sums.size());
  std::ranges::transform(sums, factors, result.begin(),
                         [](auto sum, auto factor) { return std::complex<double>(sum * factor); });
  return result;
}

template class TightTransform<double>;
template class TightTransform<long double>;

}  // namespace fftarena::reference::nufft
