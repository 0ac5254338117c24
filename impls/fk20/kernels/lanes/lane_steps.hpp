#pragma once

// Montgomery arithmetic in Fp on eight numbers at once. Each has 8 limbs of 52 bits, R is 2^416,
// and every operand and result is below 2 p.
//
// ifma.cpp compiles this for AVX-512. So it must call no inline function that other files share:
// the linker might give them that copy.

#include "impls/fk20/kernels/arithmetic/moduli.hpp"

namespace fftarena::kernels::fk20 {

// NOLINTBEGIN(modernize-avoid-c-arrays)

inline constexpr int lane_count = 8;

struct alignas(64) LaneNumber {
  static constexpr int count = 8;
  static constexpr int bits = 52;
  static constexpr std::uint64_t mask = (std::uint64_t{1} << bits) - 1;

  /// As [limb][lane].
  std::uint64_t limbs[count][lane_count];
};

/// Bit i is for lane i.
using LaneMask = std::uint8_t;

using LaneVector [[gnu::vector_size(64), gnu::may_alias]] = std::uint64_t;

/// `Multiplier::add_low(sum, a, b)` adds the low 52 bits of the product of the low 52 bits of a and
/// b to the sum, in each lane. `add_high` adds its high 52 bits.
template <class Multiplier>
class LaneSteps {
 public:
  static LaneNumber multiply(const LaneNumber& a, const LaneNumber& b) {
    LaneVector sum[2 * count] = {};
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      FK20_UNROLL
      for (int j = 0; j < count; ++j) {
        add_product(sum + i + j, limb(a, j), limb(b, i));
      }
      cancel(sum + i);
    }
    return carried(sum + count);
  }

  static LaneNumber square(const LaneNumber& a) {
    LaneVector sum[2 * count] = {};
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      FK20_UNROLL
      for (int j = i + 1; j < count; ++j) {
        add_product(sum + i + j, limb(a, j), limb(a, i));
      }
    }
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      LaneVector* pair = sum + i + i;
      pair[0] += pair[0];
      pair[1] += pair[1];
      add_product(pair, limb(a, i), limb(a, i));
    }
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      cancel(sum + i);
    }
    return carried(sum + count);
  }

  static LaneNumber add(const LaneNumber& a, const LaneNumber& b) {
    LaneVector sum[count];
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      sum[i] = limb(a, i) + limb(b, i) - 2 * modulus.limbs[i];
    }
    return made_positive(sum);
  }

  static LaneNumber subtract(const LaneNumber& a, const LaneNumber& b) {
    LaneVector difference[count];
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      difference[i] = limb(a, i) - limb(b, i);
    }
    return made_positive(difference);
  }

  static LaneNumber select(LaneMask which, const LaneNumber& if_set, const LaneNumber& if_clear) {
    const LaneVector is_set = -((LaneVector{} + which) >> LaneVector{0, 1, 2, 3, 4, 5, 6, 7} & 1);
    LaneNumber result;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      limb(result, i) = (limb(if_set, i) & is_set) | (limb(if_clear, i) & ~is_set);
    }
    return result;
  }

  /// From eight numbers of 32-bit limbs, with the same values.
  static LaneNumber gather(const Limbs<12>* const* numbers) {
    using Pair [[gnu::may_alias]] = std::uint64_t;
    LaneVector words[7] = {};
    FK20_UNROLL
    for (int i = 0; i < 6; ++i) {
      const auto of = [&](int lane) { return reinterpret_cast<const Pair*>(numbers[lane])[i]; };
      words[i] = LaneVector{of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)};
    }
    LaneNumber result;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      const int word = bits * i / 64;
      const int shift = bits * i % 64;
      limb(result, i) = (words[word] >> shift | words[word + 1] << 1 << (63 - shift)) & mask;
    }
    return result;
  }

 private:
  using Signed [[gnu::vector_size(64)]] = std::int64_t;
  static constexpr int count = LaneNumber::count;
  static constexpr int bits = LaneNumber::bits;
  static constexpr std::uint64_t mask = LaneNumber::mask;

  struct Constant {
    std::uint64_t limbs[count];
  };

  static constexpr Constant modulus = [] {
    Constant split{};
    for (int bit = 0; bit < 32 * ModulusP::count; ++bit) {
      split.limbs[bit / bits] |= std::uint64_t{ModulusP::value()[bit / 32] >> bit % 32 & 1}
                                 << bit % bits;
    }
    return split;
  }();

  static FFTARENA_INLINE const LaneVector& limb(const LaneNumber& number, int i) {
    return reinterpret_cast<const LaneVector&>(number.limbs[i]);
  }
  static FFTARENA_INLINE LaneVector& limb(LaneNumber& number, int i) {
    return reinterpret_cast<LaneVector&>(number.limbs[i]);
  }

  static FFTARENA_INLINE void add_product(LaneVector* pair, const LaneVector& a,
                                          const LaneVector& b) {
    Multiplier::add_low(pair[0], a, b);
    Multiplier::add_high(pair[1], a, b);
  }

  /// Adds the multiple of p that clears the lowest limb, and carries from that.
  static FFTARENA_INLINE void cancel(LaneVector* sum) {
    LaneVector factor{};
    Multiplier::add_low(factor, sum[0], LaneVector{} + (ModulusP::negated_inverse & mask));
    FK20_UNROLL
    for (int j = 0; j < count; ++j) {
      add_product(sum + j, LaneVector{} + modulus.limbs[j], factor);
    }
    sum[1] += sum[0] >> bits;
  }

  /// Limbs may be negative before, and the highest after.
  static FFTARENA_INLINE void carry(LaneVector* limbs) {
    FK20_UNROLL
    for (int i = 1; i < count; ++i) {
      limbs[i] += __builtin_convertvector(__builtin_convertvector(limbs[i - 1], Signed) >> bits,
                                          LaneVector);
      limbs[i - 1] &= mask;
    }
  }

  static FFTARENA_INLINE LaneNumber carried(LaneVector* limbs) {
    carry(limbs);
    LaneNumber result;
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      limb(result, i) = limbs[i];
    }
    return result;
  }

  /// Adds 2 p to a negative number.
  static FFTARENA_INLINE LaneNumber made_positive(LaneVector* limbs) {
    carry(limbs);
    const LaneVector is_negative = -(limbs[count - 1] >> 63);
    FK20_UNROLL
    for (int i = 0; i < count; ++i) {
      limbs[i] += is_negative & (2 * modulus.limbs[i]);
    }
    return carried(limbs);
  }
};

// NOLINTEND(modernize-avoid-c-arrays)

/// LaneSteps on AVX-512 IFMA. Only where `has_ifma()`.
struct IfmaSteps {
  static LaneNumber multiply(const LaneNumber& a, const LaneNumber& b);
  static LaneNumber square(const LaneNumber& a);
  static LaneNumber add(const LaneNumber& a, const LaneNumber& b);
  static LaneNumber subtract(const LaneNumber& a, const LaneNumber& b);
  static LaneNumber select(LaneMask which, const LaneNumber& if_set, const LaneNumber& if_clear);
  static LaneNumber gather(const Limbs<12>* const* numbers);
};

}  // namespace fftarena::kernels::fk20
