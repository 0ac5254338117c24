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

/// A real transform is real-to-complex forward, and complex-to-real backward.
enum class Domain : std::uint8_t { complex, real };

using strided::Axis;
using strided::Dimension;
using strided::Layout;

/// A batch of unnormalised DFTs. Axes are slowest first. No size of it overflows, and no two of its
/// outputs share a place. Inputs may, as sliding windows do.
struct Problem {
  /// One to three.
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

  [[nodiscard]] int sign() const { return static_cast<int>(direction); }
  [[nodiscard]] bool is_real_to_complex() const;
  [[nodiscard]] bool is_complex_to_real() const;
  [[nodiscard]] std::vector<Size> lengths() const;
  /// The product of the lengths.
  [[nodiscard]] Size points() const;
  /// The number of transforms.
  [[nodiscard]] Size members() const;
  [[nodiscard]] Size largest_prime_factor() const;
  [[nodiscard]] Size complex_bytes() const { return precision == Precision::f32 ? 8 : 16; }
  [[nodiscard]] Layout input() const;
  [[nodiscard]] Layout output() const;
  /// What the input and the output take together.
  [[nodiscard]] Size array_bytes() const;
};

/// Reads a case such as `irb64x64*8`. Throws UsageError.
Problem parse_problem(std::string_view text, Precision precision);

/// The canonical spelling, which `parse_problem` reads back.
std::string to_string(const Problem& problem);

}  // namespace fftarena::fft
