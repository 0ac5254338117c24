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

/// The widest windows whose tables fit that setting; for `auto`, those within
/// `usual_bytes` and `usual_bits`. Throws Unsupported if none fit.
int window_bits(const Problem& problem, const Settings& settings, Size usual_bytes, int usual_bits);

}  // namespace fftarena::fk20
