#pragma once

#include <fftarena/fk20/variant.hpp>

#include "impls/fk20/common/machine.hpp"

namespace fftarena::fk20 {

/// For each position and row, a sum of the same few points with that row's scalars.
class FixedSums : public Interface {
 public:
  /// From values as [row][term][position] to points as [position][row].
  virtual void compute(const Fr* scalars, Jacobian* sums) = 0;
};

/// How a variant computes those sums.
struct SumMethod {
  /// Its tables have 2^(bits - 1) multiples of each point.
  int bits = 0;
  /// The points are the machine's, as [position][term], and last until this returns.
  std::function<std::unique_ptr<FixedSums>(Machine& machine, const Problem& problem, int bits,
                                           const Jacobian* points)>
      make;
};

/// Ours, for the problem's rows.
std::unique_ptr<FixedSums> make_window_sums(Machine& machine, const Problem& problem, int bits,
                                            const Jacobian* points);

/// The setting that bounds the tables.
Setting tables_setting(const std::string& usual);

Size table_bytes(const Problem& problem, int bits);

/// What a variant's windows may be.
struct WindowLimits {
  int fewest_bits = 1;
  int most_bits = 16;
  /// For `auto`, which gives way to the fewest bits.
  int usual_bits = 0;
  Size usual_bytes = 0;
};

/// The widest windows whose tables fit that setting. Throws Unsupported if none do.
int window_bits(const Problem& problem, const Settings& settings, const WindowLimits& limits);

}  // namespace fftarena::fk20
