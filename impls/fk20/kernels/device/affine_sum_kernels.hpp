#pragma once

// For many rows, the window sums stay affine, at 6 products for an addition. A thread has a batch
// of them in global memory, adds one term to each in a round, and needs one inversion for that.
// It is bound by multiplications in Fp, though it moves over 400 bytes for each addition.

#include "impls/fk20/kernels/device/block_steps.hpp"
#include "impls/fk20/kernels/device/sum_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// Three elements for each window sum. Those of 32 sums are interleaved in pieces of 16 bytes, so
/// that a warp's accesses are contiguous.
struct AffineStates {
  enum Member : std::uint8_t { x, y, product_before, members };
  static constexpr int interleaved = 32;

  Piece* data;

  /// An index has 32 bits, since the states of more sums would take 576 GiB.
  [[nodiscard]] FK20_INLINE Piece* at(unsigned index, int member) const {
    return data + (Size{index / interleaved} * members + member) * element_pieces * interleaved +
           index % interleaved;
  }

  [[nodiscard]] FK20_INLINE Fp read(unsigned index, int member) const {
    Fp value;
    FK20_UNROLL
    for (int i = 0; i < element_pieces; ++i) {
      const Piece piece = at(index, member)[Size{i} * interleaved];
      FK20_UNROLL
      for (int j = 0; j < 4; ++j) {
        value.limbs[4 * i + j] = piece[j];
      }
    }
    return value;
  }

  FK20_INLINE void write(unsigned index, int member, const Fp& value) const {
    FK20_UNROLL
    for (int i = 0; i < element_pieces; ++i) {
      const Limb* limbs = &value.limbs[4 * i];
      at(index, member)[Size{i} * interleaved] = {{limbs[0], limbs[1], limbs[2], limbs[3]}};
    }
  }
};

/// Montgomery's trick has a pass that multiplies the denominators, and one in the opposite order
/// that divides. Here each round's second pass is the next round's first.
struct AffineSumKernel : WindowSums {
  AffineStates states;
  /// Whole blocks, and no more than there are window sums. They take those in turn.
  Size threads;

  [[nodiscard]] Size items() const { return threads; }

  FK20_INLINE void operator()(Size item) const {
    const auto batch = static_cast<int>((count() - 1 - item) / threads + 1);
    auto index = static_cast<unsigned>(item);
    auto stride = static_cast<unsigned>(threads);
    Loads loads;
    Fp product = Fp::one();
    FFTARENA_LOOP
    for (int term = 0; term < terms; ++term, stride = -stride) {
      int own = digit(term, index);
      fetch_operands(loads, term, index, own);
      fetch_digits(loads, term, index, batch > 1 ? index + stride : index);
      Fp inverse = term == 0 ? product : inverse_in_block(product, term);
      product = Fp::one();
      Loads::wait();
      FFTARENA_LOOP
      for (int left = batch - 1; left >= 0; --left) {
        const unsigned later = left > 0 ? index + stride : index;
        const int later_own = loads.digit(later_digit, later % 2);
        const int next = term + 1 < terms ? loads.digit(next_digit, index % 2) : 0;
        Affine point{loads.element(entry_x), loads.element(entry_y)};
        Affine sum{};
        Fp before{};
        if (term > 0) {
          sum = {loads.element(AffineStates::x), loads.element(AffineStates::y)};
          before = loads.element(AffineStates::product_before);
        }
        fetch_next_x(loads, term, index, next);
        if (left > 0) {
          fetch_operands(loads, term, later, later_own);
          fetch_digits(loads, term, later, left > 1 ? later + stride : later);
        }
        point.y = own < 0 ? -point.y : point.y;
        if (own != 0) {
          add(sum, point, inverse, before);
        }
        states.write(index, AffineStates::x, sum.x);
        states.write(index, AffineStates::y, sum.y);
        Loads::wait();
        const Fp x = loads.element(next_x);
        if (const Fp run = x - sum.x; next != 0 && is_chord(sum.x, x, run)) {
          states.write(index, AffineStates::product_before, product);
          product = product * run;
        }
        index = later;
        own = later_own;
      }
    }
  }

 private:
  /// An addition's operands are fetched during the one before, and their digits earlier still.
  /// "Next" is the same window sum's next term, and "later" the thread's next window sum.
  enum ElementSlot : std::uint8_t { entry_x = AffineStates::members, entry_y, next_x, elements };
  enum DigitSlot : std::uint8_t { next_digit, later_digit, pairs };
  using Loads = Inbox<elements, pairs>;

  [[nodiscard]] FK20_INLINE unsigned position_of(unsigned index) const {
    return index / static_cast<unsigned>(per_position());
  }

  FK20_INLINE void fetch_operands(Loads& loads, int term, unsigned index, int own) const {
    const Affine& point = entry(position_of(index), term, own);
    loads.fetch(entry_x, point.x);
    loads.fetch(entry_y, point.y);
    FK20_UNROLL
    for (int member = 0; member < AffineStates::members && term > 0; ++member) {
      loads.fetch(member, states.at(index, member), AffineStates::interleaved);
    }
  }

  FK20_INLINE void fetch_next_x(Loads& loads, int term, unsigned index, int next) const {
    if (next != 0) {
      loads.fetch(next_x, entry(position_of(index), term + 1, next).x);
    }
  }

  FK20_INLINE void fetch_digits(Loads& loads, int term, unsigned index, unsigned later) const {
    loads.fetch_pair(later_digit, digits + term * count() + (later & ~1U));
    if (term + 1 < terms) {
      loads.fetch_pair(next_digit, digits + (term + 1) * count() + (index & ~1U));
    }
  }

  /// `inverse` is that of `before` times this denominator, and becomes that of `before`.
  FK20_INLINE static void add(Affine& sum, const Affine& point, Fp& inverse, const Fp& before) {
    const Fp run = point.x - sum.x;
    if (!is_chord(sum.x, point.x, run)) {
      sum = special_sum(sum, point);
      return;
    }
    const Fp rise = point.y - sum.y;
    const Fp both = point.x + sum.x;
    const Fp reciprocal = inverse * before;
    inverse = inverse * run;
    const Fp slope = rise * reciprocal;
    const Fp x = square(slope) - both;
    sum = {x, slope * (sum.x - x) - sum.y};
  }

  /// In G1, only infinity has x = 0.
  FK20_INLINE static bool is_chord(const Fp& x, const Fp& other_x, const Fp& run) {
    return !x.is_zero() && !other_x.is_zero() && !run.is_zero();
  }

  FK20_INLINE static Affine special_sum(const Affine& a, const Affine& b) {
    if (a.x.is_zero() || b.x.is_zero()) {
      return a.x.is_zero() ? b : a;
    }
    return (a.y - b.y).is_zero() ? to_affine(twice(Jacobian{a.x, a.y, Fp::one()})) : Affine{};
  }
};

/// Horner's rule, on AffineSumKernel's results.
struct AffineJoinKernel : WindowSums {
  AffineStates states;
  Jacobian* sums;

  [[nodiscard]] Size items() const { return length * rows; }

  FK20_INLINE void operator()(Size item) const {
    Jacobian total{};
    FFTARENA_LOOP
    for (int i = 2 * radix.windows - 1; i >= 0; --i) {
      const auto own = static_cast<unsigned>(index(item, i % 2, i / 2));
      const Fp x = states.read(own, AffineStates::x);
      total = total + Affine{i % 2 == 0 ? x : x * beta(), states.read(own, AffineStates::y)};
      if (i % 2 == 0 && i > 0) {
        total = radix.times(total);
      }
    }
    sums[item] = total;
  }
};

}  // namespace fftarena::kernels::fk20
