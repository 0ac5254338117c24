#pragma once

#include <cstdint>

#include "reference/nufft/direct_sums.hpp"

namespace fftarena::reference::nufft {

enum class Kind : std::uint8_t { type1, type2, type3, spread, interpolate };

/// A transform, without its data.
struct Question {
  Kind kind = Kind::type1;
  /// The modes, or the grid of `spread` and `interpolate`. For type 3, about 2 X S / pi.
  std::vector<Index> lengths = {};
  Index points = 0;
  Index targets = 0;
  int sign = 1;
  /// Whether mode 0 comes first on an axis, and not in the middle.
  bool zero_first = false;
  /// It sets the kernel of `spread` and `interpolate`. An answer's error is under 1/30 of it.
  double tolerance = 0;
  /// Whether the result to be judged has only single precision.
  bool is_single = false;

  /// Whether every output is summed term by term. Otherwise the outputs come from a
  /// `TightTransform`, and are checked against direct sums at a sample of them.
  [[nodiscard]] bool is_direct() const;
  /// Whether the terms are long doubles.
  [[nodiscard]] bool is_wide() const;
  /// Roughly, the memory that `answer` needs besides its result.
  [[nodiscard]] double work_bytes() const;
};

struct Data {
  const PerAxis<double>& points;
  const PerAxis<double>& targets;
  Input values;
};

/// The seed picks the sample, which always has the corner modes. Throws std::runtime_error if the
/// sample does not confirm the transform.
Values<double> answer(const Question& question, const Data& data, std::uint64_t seed);

}  // namespace fftarena::reference::nufft
