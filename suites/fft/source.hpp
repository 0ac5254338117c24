#pragma once

#include <optional>

#include <fftarena/npy.hpp>
#include <fftarena/random.hpp>

#include "suites/fft/side.hpp"

namespace fftarena::fft {

/// One input of a problem, rounded to working precision. Any part of it can be had again at any
/// time, so no copy is kept. The input of a complex-to-real problem is exactly Hermitian.
class Source {
 public:
  /// Uniform noise with zero mean. A value depends on its place in memory, so every member differs
  /// and inputs that overlap agree.
  Source(const Problem& problem, CounterRandom random);
  /// The array has the shape of the problem's input.
  Source(const Problem& problem, NpyArray array);

  /// For generated complex-to-real input: the same, plus a part with X[-k] = -conj(X[k]). The
  /// transform of that part is imaginary, so the real output is the same in exact arithmetic.
  [[nodiscard]] Source skewed() const;

  [[nodiscard]] const Side& side() const { return side_; }

  void read(const Run& run, Value* values) const;
  void write_to(std::byte* memory) const;

  /// The number of the first element that memory does not hold.
  [[nodiscard]] std::optional<Size> first_change(const std::byte* memory) const;

  /// The number of the first element that making the input Hermitian moves by more than `distance`.
  [[nodiscard]] std::optional<Size> first_asymmetry(double distance) const;

 private:
  void read_raw(const Run& run, Value* values) const;

  Side side_;
  reference::Lengths lengths_;
  Precision precision_;
  bool hermitian_;
  bool skewed_ = false;
  CounterRandom random_;
  std::optional<NpyArray> array_;
};

}  // namespace fftarena::fft
