#pragma once

#include <vector>

#include <fftarena/kernels/nufft.h>
#include <fftarena/runtime/precision.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::nufft {

inline constexpr int max_axes = 3;

/// These have the values of the C interface.
enum class Type : std::uint8_t { one = 1, two, three, spread, interp };
enum class Order : std::uint8_t { centred, fft };

/// Slowest axis first.
using Lengths = std::vector<Size>;

/// Throws UsageError if it overflows.
Size cell_count(const Lengths& lengths);

/// A fftarena_nufft_problem that has been checked, and has its defaults filled in.
struct Problem {
  Type type;
  Precision precision;
  Lengths modes;
  Size points;
  Size targets;
  Size batch;
  double tolerance;
  int sign;
  Order order;

  explicit Problem(const fftarena_nufft_problem& given);

  [[nodiscard]] int rank() const { return static_cast<int>(modes.size()); }
  [[nodiscard]] bool spreads() const { return type != Type::two && type != Type::interp; }
  [[nodiscard]] bool has_fft() const { return type <= Type::three; }
  [[nodiscard]] Size real_bytes() const { return precision_traits(precision).real_bytes; }
  [[nodiscard]] Size complex_bytes() const { return 2 * real_bytes(); }

  /// The complex values of one transform.
  [[nodiscard]] Size input_count() const { return spreads() ? points : cell_count(modes); }
  [[nodiscard]] Size output_count() const {
    return type == Type::three ? targets : (spreads() ? cell_count(modes) : points);
  }
  [[nodiscard]] Size batch_bytes(Size count) const {
    return checked_product(batch, count * complex_bytes());
  }
};

using Tuning = fftarena_nufft_tuning;

/// The limits of the tuning. A longer bin would leave an f32 position too few bits for its offset.
inline constexpr int max_bin_side = 1024;
inline constexpr int max_rows = 32;
inline constexpr int max_groups = 1024;
inline constexpr int max_widening = 4;
inline constexpr int max_members_at_once = 256;

/// A field of the tuning, or `automatic` if that is 0.
inline int tuned(int field, Size automatic) {
  return field != 0 ? field : static_cast<int>(automatic);
}

}  // namespace fftarena::kernels::nufft
