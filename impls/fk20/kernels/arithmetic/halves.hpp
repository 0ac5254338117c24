#pragma once

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

using Half = Limbs<4>;

/// The remainder and the quotient of a value below r by lambda (GLV). Both are at most lambda + 1,
/// which is below 2^127.43.
FK20_INLINE Array<Half, 2> halves_of(const Fr::Number& value) {
  // Barrett's estimate, (value / 2^127) (2^255 / lambda) / 2^128, is short by at most 2.
  constexpr Half reciprocal{{0x7b67f718, 0xb1fb7291, 0xf00fd56e, 0xbe35f678}};
  Limbs<8> product{};
  FK20_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Limb factor = value[4 + i] << 1 | value[3 + i] >> 31;
    std::uint64_t carry = 0;
    FK20_UNROLL
    for (int j = 0; j < 4; ++j, carry >>= 32) {
      carry += std::uint64_t{factor} * reciprocal[j] + product[i + j];
      product[i + j] = static_cast<Limb>(carry);
    }
    product[i + 4] = static_cast<Limb>(carry);
  }
  constexpr Fr lambda{lambda_value};
  Fr quotient{{{product[4], product[5], product[6], product[7]}}};
  Fr rest = Fr{value} - quotient * Fr::of(lambda.limbs);
  // A negative difference wraps around, to just below r.
  for (Fr less = rest - lambda; less.limbs[7] == 0; less = less - lambda) {
    rest = less;
    quotient = quotient + Fr{{{1}}};
  }
  return {{{{rest.limbs[0], rest.limbs[1], rest.limbs[2], rest.limbs[3]}},
           {{quotient.limbs[0], quotient.limbs[1], quotient.limbs[2], quotient.limbs[3]}}}};
}

}  // namespace fftarena::kernels::fk20
