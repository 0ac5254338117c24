#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fftarena/fft/lengths.hpp>
#include <fftarena/precision.hpp>
#include <fftarena/runtime/layout.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft {

/// Its value is the sign of the exponent.
enum class Direction : std::int8_t { forward = -1, backward = +1 };

/// A real DFT is real-to-complex forward, and complex-to-real backward.
enum class Domain : std::uint8_t { complex, real };

using strided::Axis;
using strided::Dimension;
using strided::Layout;

/// A batch of transforms. Axes are slowest first. No size of it overflows, and no two of its
/// outputs share a place. Inputs may, as sliding windows do.
///
/// Unless a variant declares more in `Variant::capabilities`, it gets unscaled DFTs in f32 or f64,
/// with positive strides, and with at most three axes in the transform and three in the batch.
struct Problem {
  /// NumPy's names. A case that its norm does not scale, such as a forward one with `backward`, has
  /// `none`.
  enum class Norm : std::uint8_t { none, backward, ortho, forward };
  /// The cosine and sine transforms are those of SciPy's dctn and dstn. They are real and forward.
  enum class Kind : std::uint8_t { dft, dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

  static constexpr int max_rank = 8;

  /// At least one.
  std::vector<Axis> axes;
  /// None has length 1, so a single transform has none.
  std::vector<Axis> batch;
  Domain domain = Domain::complex;
  Direction direction = Direction::forward;
  Precision precision = Precision::f32;
  bool in_place = false;
  bool may_destroy_input = false;
  /// Whether the case is spelt with `v`. In files, the batch's axes then come last.
  bool interleaved = false;
  /// How many elements the buffers lie past a page boundary. Variants get shifted pointers.
  Size offset = 0;
  /// For an out-of-core problem, the bytes of device memory that a variant may hold.
  std::optional<Size> memory;
  Norm norm = Norm::none;
  Kind kind = Kind::dft;

  [[nodiscard]] int sign() const { return static_cast<int>(direction); }
  [[nodiscard]] bool is_real_to_complex() const;
  [[nodiscard]] bool is_complex_to_real() const;
  [[nodiscard]] bool is_real_to_real() const { return kind != Kind::dft; }
  /// For a real-to-real transform: whether it is a DST, and its type from 1 to 4.
  [[nodiscard]] bool is_sine() const { return kind >= Kind::dst1; }
  [[nodiscard]] int type() const { return (static_cast<int>(kind) - 1) % 4 + 1; }
  [[nodiscard]] std::vector<Size> lengths() const;
  /// The lengths of the equivalent DFT. For a DCT or DST they are 2n, but 2(n - 1) for a DCT-I and
  /// 2(n + 1) for a DST-I.
  [[nodiscard]] std::vector<Size> logical_lengths() const;
  /// Their product, which is the N of `scale`.
  [[nodiscard]] Size logical_points() const;
  /// What the output is multiplied by: 1, 1/N, or 1/sqrt(N) for `ortho`. With `ortho`, a DCT or DST
  /// also weights its ends as SciPy does, so that it is orthogonal.
  [[nodiscard]] long double scale() const;
  /// The product of the lengths.
  [[nodiscard]] Size points() const;
  /// The number of transforms.
  [[nodiscard]] Size members() const;
  /// Of the logical lengths.
  [[nodiscard]] Size largest_prime_factor() const;
  [[nodiscard]] Size complex_bytes() const {
    return Size{2} * precision_traits(precision).real_bytes;
  }
  [[nodiscard]] Layout input() const;
  [[nodiscard]] Layout output() const;
  /// What the input and the output take together.
  [[nodiscard]] Size array_bytes() const;
  /// In place: how many of those bytes lie before the first element, which both sides share.
  [[nodiscard]] Size leading_bytes() const;
  /// Whether any input stride is 0.
  [[nodiscard]] bool is_broadcast() const;
};

/// Reads a case such as `irb64x64*8`. Throws UsageError.
Problem parse_problem(std::string_view text, Precision precision);

/// Such as "ortho" and "dct2".
std::string to_string(Problem::Norm norm);
std::string to_string(Problem::Kind kind);

/// The canonical spelling, which `parse_problem` reads back.
std::string to_string(const Problem& problem);

}  // namespace fftarena::fft
