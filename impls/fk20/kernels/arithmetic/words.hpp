#pragma once

// The steps of the host's arithmetic on numbers of 64-bit words, least significant first.

#include <cstddef>

#include "impls/fk20/kernels/arithmetic/limbs.hpp"

namespace fftarena::kernels::fk20 {

/// The words may lie on a number's limbs.
using Word [[gnu::may_alias]] = std::uint64_t;

template <std::size_t Count>
struct [[gnu::may_alias]] Words {
  Word items[Count];  // NOLINT(modernize-avoid-c-arrays)

  constexpr Word& operator[](std::size_t i) { return items[i]; }
  constexpr const Word& operator[](std::size_t i) const { return items[i]; }
};

/// A word at a time. A wider load would wait for the stores of its two words to reach the cache.
template <std::size_t Count>
FFTARENA_INLINE Words<Count> copy_of(const Words<Count>& words) {
  Words<Count> copy;
  FK20_UNROLL
  for (std::size_t i = 0; i < Count; ++i) {
    Word word = words[i];
    asm("" : "+r"(word));
    copy[i] = word;
  }
  return copy;
}

/// In plain C++, for any processor and any length.
struct PortableSteps {
  /// The sum must fit.
  template <std::size_t Count>
  static FFTARENA_INLINE void add(Words<Count>& a, const Words<Count>& b) {
    Word carry = 0;
    FK20_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      const Word first = __builtin_add_overflow(a[i], b[i], &a[i]) ? 1 : 0;
      carry = first | (__builtin_add_overflow(a[i], carry, &a[i]) ? 1 : 0);
    }
  }

  /// Returns all ones after a borrow, and otherwise zero.
  template <std::size_t Count>
  static FFTARENA_INLINE Word subtract(Words<Count>& a, const Words<Count>& b) {
    Word borrow = 0;
    FK20_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      const Word first = __builtin_sub_overflow(a[i], b[i], &a[i]) ? 1 : 0;
      borrow = first | (__builtin_sub_overflow(a[i], borrow, &a[i]) ? 1 : 0);
    }
    return 0 - borrow;
  }

  /// Subtracts the modulus if `a` is not below it.
  template <std::size_t Count>
  static FFTARENA_INLINE void reduce(Words<Count>& a, const Words<Count>& modulus) {
    Words<Count> less = copy_of(a);
    const Word was_reduced = subtract(less, modulus);
    FK20_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      a[i] = less[i] ^ ((less[i] ^ a[i]) & was_reduced);
    }
  }

  /// Adds `factor` times the words of `a` from `First` on, each in its place. `top` is the sum's
  /// highest word.
  template <std::size_t First = 0, std::size_t Count>
  static FFTARENA_INLINE void add_multiple(Words<Count>& sum, Word& top, const Words<Count>& a,
                                           Word factor) {
    Word carry = 0;
    FK20_UNROLL
    for (std::size_t i = First; i < Count; ++i) {
      const __uint128_t product = __uint128_t{a[i]} * factor;
      auto low = static_cast<Word>(product);
      auto high = static_cast<Word>(product >> 64);
      high += __builtin_add_overflow(low, sum[i], &low) ? 1 : 0;
      high += __builtin_add_overflow(low, carry, &sum[i]) ? 1 : 0;
      carry = high;
    }
    top += carry;
  }
};

#if defined(__x86_64__) && !defined(__CUDACC__)
#define FK20_HAVE_X86_STEPS

#define FK20_EACH_WORD(STEP) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5)
#define FK20_WORDS(name, constraint, words)                               \
  [name##0] constraint((words)[0]), [name##1] constraint((words)[1]),     \
      [name##2] constraint((words)[2]), [name##3] constraint((words)[3]), \
      [name##4] constraint((words)[4]), [name##5] constraint((words)[5])
#define FK20_ADD(i) "adcq 8*" #i "(%[b]), %[a" #i "]\n"
#define FK20_SUBTRACT(i) "sbbq 8*" #i "(%[b]), %[a" #i "]\n"
#define FK20_RESTORE(i) "cmovcq %[before" #i "], %[a" #i "]\n"
#define FK20_MULTIPLY(i, next)            \
  ".if %c[first] <= " #i "\n mulxq 8*" #i \
  "(%[a]), %[low], %[high]\n"             \
  "adoxq %[low], %[sum" #i "]\n adcxq %[high], %[" #next "]\n .endif\n"

/// The same for Fp's six words, in assembly, since compilers do not keep carries in the flags.
// NOLINTBEGIN(misc-const-correctness, readability-non-const-parameter): it cannot see into asm.
struct X86Steps {
  using Number = Words<6>;

  static FFTARENA_INLINE void add(Number& a, const Number& b) {
    asm("addq (%[b]), %[a0]\n" FK20_EACH_WORD(FK20_ADD)
        : FK20_WORDS(a, "+&r", a)
        : [b] "r"(&b), "m"(b)
        : "cc");
  }

  static FFTARENA_INLINE Word subtract(Number& a, const Number& b) {
    Word borrow = 0;
    asm("subq (%[b]), %[a0]\n" FK20_EACH_WORD(FK20_SUBTRACT) "sbbq $0, %[borrow]"
        : FK20_WORDS(a, "+&r", a), [borrow] "+&r"(borrow)
        : [b] "r"(&b), "m"(b)
        : "cc");
    return borrow;
  }

  static FFTARENA_INLINE void reduce(Number& a, const Number& modulus) {
    const Number before = copy_of(a);
    asm("subq (%[b]), %[a0]\n" FK20_EACH_WORD(FK20_SUBTRACT) FK20_RESTORE(0)
            FK20_EACH_WORD(FK20_RESTORE)
        : FK20_WORDS(a, "+&r", a)
        : FK20_WORDS(before, "rm", before), [b] "r"(&modulus), "m"(modulus)
        : "cc");
  }

  /// Needs BMI2 and ADX. The products' low halves and their high halves each have a carry flag.
  template <std::size_t First = 0>
  static FFTARENA_INLINE void add_multiple(Number& sum, Word& top, const Number& a, Word factor) {
    Word low = 0;
    Word high = 0;
    asm("xorl %k[low], %k[low]\n" FK20_MULTIPLY(0, sum1) FK20_MULTIPLY(1, sum2)
            FK20_MULTIPLY(2, sum3) FK20_MULTIPLY(3, sum4) FK20_MULTIPLY(4, sum5)
                FK20_MULTIPLY(5, top) "movl $0, %k[low]\n adoxq %[low], %[top]"
        : FK20_WORDS(sum, "+&r", sum), [top] "+&r"(top), [low] "=&r"(low), [high] "=&r"(high)
        : [a] "r"(&a), "m"(a), "d"(factor), [first] "n"(First)
        : "cc");
  }
};
// NOLINTEND(misc-const-correctness, readability-non-const-parameter)

/// It is false until the library's initializers have run, which only costs time.
inline const bool has_adx =
    (__builtin_cpu_init(), __builtin_cpu_supports("adx") && __builtin_cpu_supports("bmi2"));

#undef FK20_EACH_WORD
#undef FK20_WORDS
#undef FK20_ADD
#undef FK20_SUBTRACT
#undef FK20_RESTORE
#undef FK20_MULTIPLY
#endif

}  // namespace fftarena::kernels::fk20
