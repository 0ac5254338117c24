#pragma once

#include <fftarena/random.hpp>
#include <fftarena/suite.hpp>

#include "suites/fk20/scenario.hpp"

namespace fftarena::fk20 {

using reference::fk20::G1Bytes;

/// One input, and what is known of its answer.
struct Instance {
  /// For `recover`, the whole blobs.
  std::vector<std::uint8_t> input;
  /// The output's points as [row][position]. With an unknown secret, this is empty until an output
  /// has passed the pairings, which need `polynomials`.
  std::vector<G1Bytes> points;
  std::vector<reference::fk20::Scalars> polynomials;
  /// For blobs, the second half of each one's cells. The first is the blob.
  std::vector<std::uint8_t> extensions;
  /// Row i is of kind i modulo the size of this. Empty if the rows are random.
  std::vector<const char*> row_kinds;
};

reference::fk20::Scalars random_row(CounterRandom random, Size row, Size length);

/// The main input is random, or the user's. The other is random.
Instance make_instance(const Scenario& scenario, std::uint64_t seed, Input input);

/// The number of kinds of row that reach the special cases of point addition.
inline constexpr Size hard_kinds = 5;

/// Its rows cycle through those kinds, from `first_kind` on.
Instance make_hard_instance(const Scenario& scenario, std::uint64_t seed, Size first_kind);

}  // namespace fftarena::fk20
