#pragma once

#include <functional>

#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {

/// A change after which a true batch must fail.
struct Flaw {
  std::string name;
  /// It changes this many entries, from `entry` on. `bits` are random.
  Size entries;
  std::function<void(Batch&, Size entry, std::uint64_t bits)> apply;
  /// Whether it makes the bytes invalid, and not the claim false.
  bool is_malformed = false;
};

inline constexpr reference::fk20::G1Bytes infinity_bytes{0xc0};

/// Makes an entry a cell of the blob whose elements are all 0. It holds.
void make_zero(Batch& batch, Size entry);

/// One wrong cell, proof or commitment. The data stay well formed, so no check can stop early.
const std::vector<Flaw>& plain_flaws();
/// What a shortcut would miss: errors that cancel in a plain sum, errors in or beside a repeated
/// entry or a point at infinity, and malformed data, most of which would satisfy the equation.
const std::vector<Flaw>& subtle_flaws();

}  // namespace fftarena::fk20
