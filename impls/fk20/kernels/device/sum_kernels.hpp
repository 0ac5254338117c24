#pragma once

// A device's fixed-base sums. Each scalar is k1 + k2 lambda, and each half has signed digits, which
// pick entries from its point's table. A window's sum has one entry for each of the sum's terms.

#include "impls/fk20/kernels/arithmetic/halves.hpp"
#include "impls/fk20/kernels/device/team_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// The base of the digits: 2^shift, or 9 times that.
struct Radix {
  int shift;
  bool has_nine;
  /// The digits of one half.
  int windows;

  template <class Point>
  [[nodiscard]] FK20_INLINE Point times(Point point) const {
    const Point given = point;
    FFTARENA_LOOP
    for (int i = has_nine ? -3 : 0; i < shift; ++i) {
      point = twice(point);
      if (i == -1) {
        point = point + given;
      }
    }
    return point;
  }

  /// Divides `number` by the radix, and returns the remainder.
  FK20_INLINE int take_digit(Half& number) const {
    const Limb low = number[0] & ((1U << shift) - 1);
    FK20_UNROLL
    for (int i = 0; i < 4; ++i) {
      number[i] = number[i] >> shift | (i < 3 ? number[i + 1] << (32 - shift) : 0);
    }
    std::uint64_t rest = 0;
    if (has_nine) {
      FK20_UNROLL
      for (int i = 3; i >= 0; --i, rest %= 9) {
        rest = rest << 32 | number[i];
        number[i] = static_cast<Limb>(rest / 9);
      }
    }
    return static_cast<int>(rest << shift | low);
  }
};

/// What the kernels share. Window sums are numbered as [position][half][window][row], so that
/// neighbouring threads read the same tables.
struct WindowSums {
  Multiples tables;
  Radix radix;
  Size length;
  Size terms;
  Size rows;
  /// As [term][window sum].
  std::int16_t* digits;

  [[nodiscard]] FK20_INLINE Size per_position() const {
    return static_cast<Size>(2 * radix.windows) * rows;
  }
  [[nodiscard]] FK20_INLINE Size count() const { return length * per_position(); }
  /// `sum` is numbered as [position][row].
  [[nodiscard]] FK20_INLINE Size index(Size sum, int half, int window) const {
    return sum / rows * per_position() + (half * radix.windows + window) * rows + sum % rows;
  }

  [[nodiscard]] FK20_INLINE int digit(Size term, Size index) const {
    return digits[term * count() + index];
  }
  /// For a digit of 0, it is some other entry.
  [[nodiscard]] FK20_INLINE const Affine& entry(Size position, Size term, int digit) const {
    return tables.of(position * terms + term)[digit < 0 ? -digit - 1 : digit > 0 ? digit - 1 : 0];
  }
};

/// A digit is an unsigned one less half of the radix. `bias` makes up for that.
struct DigitsKernel : WindowSums {
  /// Not in Montgomery form, as [row][term][position].
  const Fr* scalars;
  Fr bias;

  [[nodiscard]] Size items() const { return terms * length * rows; }

  FK20_INLINE void operator()(Size item) const {
    const Size term = item / (length * rows);
    const Size sum = item % (length * rows);
    const Fr scalar = scalars[(sum % rows * terms + term) * length + sum / rows];
    Array<Half, 2> halves = halves_of((scalar + bias).limbs);
    std::int16_t* digit = digits + term * count() + index(sum, 0, 0);
    FK20_UNROLL
    for (int half = 0; half < 2; ++half) {
      FFTARENA_LOOP
      for (int window = 0; window < radix.windows; ++window, digit += rows) {
        *digit = static_cast<std::int16_t>(radix.take_digit(halves[half]) - tables.length);
      }
    }
  }
};

/// For few rows: an item adds one of `parts` of a window's terms, at 9 products each.
struct PartSumKernel : WindowSums {
  Size parts;
  /// As [part][half][window][position][row], with the second halves multiplied by lambda.
  Homogeneous* part_sums;

  [[nodiscard]] Size items() const { return parts * count(); }

  FK20_INLINE void operator()(Size item) const {
    const Size part = item / count();
    const Size index = item % count();
    const Size position = index / per_position();
    Accumulator sum;
    FFTARENA_LOOP
    for (Size term = part; term < terms; term += parts) {
      if (const int own = digit(term, index); own != 0) {
        const Affine point = entry(position, term, own);
        sum.add({point.x, own < 0 ? -point.y : point.y});
      }
    }
    const Size window = index % per_position() / rows;
    const Homogeneous total = sum.total();
    part_sums[part * count() + (window * length + position) * rows + index % rows] = {
        window < radix.windows ? total.x : total.x * beta(), total.y, total.z};
  }
};

/// Horner's rule, once the parts and halves are folded.
struct TeamJoinKernel : InTeams {
  Radix radix;
  const Homogeneous* window_sums;
  Jacobian* sums;
  Size count;

  [[nodiscard]] Size items() const { return count; }

  FK20_INLINE void operator()(Size item) const {
    TeamPoint total = TeamPoint::of(window_sums[(radix.windows - 1) * count + item]);
    FFTARENA_LOOP
    for (int window = radix.windows - 2; window >= 0; --window) {
      total = radix.times(total) + TeamPoint::of(window_sums[window * count + item]);
    }
    total.store(sums[item]);
  }
};

}  // namespace fftarena::kernels::fk20
