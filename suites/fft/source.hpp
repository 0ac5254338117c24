#pragma once

#include <optional>

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/npy.hpp>
#include <fftarena/random.hpp>

#include "suites/fft/file_view.hpp"

namespace fftarena::fft {

/// One input of a problem, rounded to working precision. Any part of it can be had again at any
/// time, so no copy is kept. The input of a complex-to-real problem is exactly Hermitian.
class Source {
 public:
  /// Supplies a run's values, on many threads at once.
  using Fill = std::function<void(const Run& run, Value* values)>;

  /// Uniform noise with zero mean. A value depends on its place in memory, so every member differs
  /// and inputs that overlap agree.
  Source(const Problem& problem, CounterRandom random);
  /// The array has the shape of the input's FileView.
  Source(const Scenario& scenario, NpyArray array);
  /// The values are rounded, and a real input keeps their real parts.
  Source(const Problem& problem, Fill fill);

  /// `mix_reals` of two, which outlive it.
  static Source mixture(const Problem& problem, const Source& first, double first_weight,
                        const Source& second, double second_weight);

  /// For generated complex-to-real input: the same, plus a part with X[-k] = -conj(X[k]). The
  /// transform of that part is imaginary, so the real output is the same in exact arithmetic.
  [[nodiscard]] Source skewed() const;

  [[nodiscard]] const Side& side() const { return side_; }

  /// The run may be of any length. Those of projection exceed `Side::longest_run`.
  void read(const Run& run, Value* values) const;
  /// Poisons the rest of the buffer.
  void write_to(GuardedBuffer& buffer) const;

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
  double noise_unit_;
  Fill fill_;
};

}  // namespace fftarena::fft
