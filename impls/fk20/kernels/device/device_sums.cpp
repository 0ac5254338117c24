#include "impls/fk20/kernels/device/device_launcher.hpp"
#include "impls/fk20/kernels/fixed_sums.hpp"

#include <cmath>

namespace fftarena::kernels::fk20 {
namespace {

/// A window's terms are split into parts only while that leaves at most so many items.
constexpr Size max_part_sums = Size{1} << 17;
constexpr Size max_parts = 4;

Radix radix_of(const Windows& windows) {
  constexpr double half_bits = 127.43;
  const double bits = std::log2(2 * static_cast<double>(windows.multiples()));
  return {windows.bits - (windows.is_widened ? 3 : 0), windows.is_widened,
          static_cast<int>(std::ceil(half_bits / bits))};
}

/// The scalar that has half of the radix as each digit of both halves.
Fr bias_of(const Windows& windows) {
  const Fr middle = small_scalar(windows.multiples());
  Fr half{};
  for (int window = 0; window < radix_of(windows).windows; ++window) {
    half = (half + half + Fr::one()) * middle;
  }
  return {(half + half * Fr::of(lambda_value)).value()};
}

Size window_sum_count(const Problem& problem, const Windows& windows) {
  return Size{2} * radix_of(windows).windows * problem.length * problem.rows;
}

Size digit_bytes(const Problem& problem, const Windows& windows) {
  return bytes_for<std::int16_t>(window_sum_count(problem, windows) * problem.cell);
}

/// For the parts' sums or the affine states, of up to the problem's rows.
Size point_bytes(const Problem& problem, const Windows& windows) {
  const Size count = window_sum_count(problem, windows);
  return bytes_for<Homogeneous>(round_up(
      std::max(count, std::min(max_parts * count, max_part_sums)), AffineStates::interleaved));
}

class DeviceSums final : public FixedSums {
 public:
  DeviceSums(Launcher& launcher, const Problem& problem, const Windows& windows,
             const Jacobian* points)
      : launcher_(dynamic_cast<DeviceLauncher&>(launcher)),
        problem_(problem),
        entries_(build_tables(launcher, problem, windows, points)),
        tables_{entries_.data<Affine>(), windows.multiples()},
        radix_(radix_of(windows)),
        bias_(bias_of(windows)),
        digits_(Buffer::scratch(launcher.context, digit_bytes(problem, windows))),
        points_(Buffer::scratch(launcher.context, point_bytes(problem, windows))) {}

  void compute(const Fr* scalars, Jacobian* sums, Size rows) override {
    const WindowSums shared{tables_,       radix_, problem_.length,
                            problem_.cell, rows,   digits_.data<std::int16_t>()};
    launcher_.run_own(DigitsKernel{shared, scalars, bias_});
    // All threads of the affine sums run at once, three warps on each scheduler.
    const Size threads = 3 * 32 * launcher_.schedulers;
    if (shared.count() >= min_batch * threads) {
      const AffineStates states{points_.data<Piece>()};
      launcher_.run_own(AffineSumKernel{shared, states, threads});
      launcher_.run_own(AffineJoinKernel{shared, states, sums});
      return;
    }
    const Size parts =
        std::clamp<Size>(max_part_sums / shared.count(), 1, std::min(max_parts, problem_.cell));
    auto* points = points_.data<Homogeneous>();
    launcher_.run_own(PartSumKernel{shared, parts, points});
    launcher_.run_own(FoldKernel{{}, points, parts * shared.count(), shared.count() / 2});
    launcher_.run_own(TeamJoinKernel{{}, radix_, points, sums, problem_.length * rows});
  }

 private:
  /// With fewer additions for each inversion, affine sums gain nothing.
  static constexpr Size min_batch = 16;

  DeviceLauncher& launcher_;
  Problem problem_;
  Buffer entries_;
  Multiples tables_;
  Radix radix_;
  Fr bias_;
  Buffer digits_;
  Buffer points_;
};

}  // namespace

Size device_sums_bytes(const Problem& problem, const Windows& windows) {
  return digit_bytes(problem, windows) + point_bytes(problem, windows);
}

std::unique_ptr<FixedSums> make_device_sums(Launcher& launcher, const Problem& problem,
                                            const Windows& windows, const Jacobian* points) {
  return std::make_unique<DeviceSums>(launcher, problem, windows, points);
}

}  // namespace fftarena::kernels::fk20
