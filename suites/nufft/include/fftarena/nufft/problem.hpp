#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include <fftarena/precision.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::nufft {

inline constexpr int max_axes = 3;
/// The name in 0.1.0.
inline constexpr int most_axes = max_axes;

/// s is the sign, and psi is the spreading kernel of docs/nufft.md. Nothing is normalised.
enum class Type : std::uint8_t {
  one,     ///< f[k] = sum_j c[j] exp(s i k.x_j)
  two,     ///< c[j] = sum_k f[k] exp(s i k.x_j)
  three,   ///< f[m] = sum_j c[j] exp(s i q_m.x_j)
  spread,  ///< g[l] = sum_j c[j] psi(l - u_j), where u = n frac(x / 2 pi) and l wraps around
  interp,  ///< c[j] = sum_l g[l] psi(l - u_j)
};

/// The index of mode k on an axis of N modes: k + floor(N/2), or k modulo N.
enum class Order : std::uint8_t { centred, fft };

constexpr Size real_bytes(Precision precision) {
  return precision_traits(precision).real_bytes;
}

/// What a variant has to compute. It does not say how the points are distributed.
struct Problem {
  Type type = Type::one;
  Precision precision = Precision::f32;
  /// Slowest axis first. For `spread` and `interp` it is the shape of the grid. For type 3 it is a
  /// hint: with sources in C +- X and targets in D +- S, it is about 2 X S / pi or more.
  std::vector<Size> modes = {};
  Size points = 0;
  /// For type 3.
  Size targets = 0;
  /// The number of transforms on the same points. Their arrays lie one after another.
  Size batch = 1;
  double tolerance = 1e-5;
  int sign = 1;
  Order order = Order::centred;

  [[nodiscard]] int rank() const { return static_cast<int>(modes.size()); }
  [[nodiscard]] Size mode_count() const {
    return std::accumulate(modes.begin(), modes.end(), Size{1}, std::multiplies<>());
  }

  [[nodiscard]] bool spreads() const { return type != Type::two && type != Type::interp; }
  [[nodiscard]] bool interpolates() const { return type != Type::one && type != Type::spread; }
  [[nodiscard]] bool is_one_step() const { return type == Type::spread || type == Type::interp; }

  /// The number of complex values in one transform of the batch.
  [[nodiscard]] Size input_count() const { return spreads() ? points : mode_count(); }
  [[nodiscard]] Size output_count() const {
    if (type == Type::three) {
      return targets;
    }
    return spreads() ? mode_count() : points;
  }

  [[nodiscard]] Size real_bytes() const { return nufft::real_bytes(precision); }
  [[nodiscard]] Size complex_bytes() const { return 2 * real_bytes(); }
  /// The total size of the coordinates, the input and the output.
  [[nodiscard]] Size array_bytes() const {
    return (points + targets) * rank() * real_bytes() +
           batch * (input_count() + output_count()) * complex_bytes();
  }
};

}  // namespace fftarena::nufft
