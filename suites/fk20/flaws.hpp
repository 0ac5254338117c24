#pragma once

#include <functional>

#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {

/// A change after which a true batch must fail.
struct Flaw {
  const char* name;
  /// It changes this many entries, from `entry` on. `bits` are random.
  Size entries;
  std::function<void(Batch&, Size entry, std::uint64_t bits)> apply;
};

/// One wrong cell, proof or commitment. The data stay well formed, so no check can stop early.
const std::vector<Flaw>& plain_flaws();
/// Errors that cancel in a plain sum, and malformed data that would satisfy the equation.
const std::vector<Flaw>& subtle_flaws();

}  // namespace fftarena::fk20
