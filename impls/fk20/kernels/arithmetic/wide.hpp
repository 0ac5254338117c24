#pragma once

// Montgomery arithmetic on 64-bit words, for the host. It has the interface of Narrow.

#include <array>
#include <bit>
#include <utility>

#include "impls/fk20/kernels/arithmetic/words.hpp"

namespace fftarena::kernels::fk20 {

static_assert(std::endian::native == std::endian::little, "two limbs are read as one word");

/// The modulus needs a spare bit in its top word, and two for `square` and `sum_products`.
template <class Modulus, class Steps = PortableSteps>
class Wide {
 public:
  using Number = Limbs<Modulus::count>;

  static FFTARENA_INLINE Number add(const Number& a, const Number& b) {
    Value sum = copy_of(words(a));
    Steps::add(sum, words(b));
    return reduced(sum);
  }

  static FFTARENA_INLINE Number subtract(const Number& a, const Number& b) {
    static constexpr std::array<Value, 2> corrections{{{}, modulus}};
    Value difference = copy_of(words(a));
    const Word is_negative = Steps::subtract(difference, words(b));
    Steps::add(difference, corrections[is_negative & 1]);
    return number_of(difference);
  }

  __attribute__((noinline)) static Number multiply(const Number& a, const Number& b) {
    return in_rows([&](auto i, Value& sum, Word& top) __attribute__((always_inline)) {
      Steps::add_multiple(sum, top, words(a), words(b)[i]);
    });
  }

  /// Row i multiplies word i by itself, and by twice the higher words.
  __attribute__((noinline)) static Number square(const Number& number) {
    const Value& a = words(number);
    Value row = copy_of(a);
    Steps::add(row, a);
    return in_rows([&](auto i, Value& sum, Word& top) __attribute__((always_inline)) {
      row[i] = a[i];
      if constexpr (i + 1 < count) {
        row[i + 1] = a[i + 1] << 1;
      }
      Steps::template add_multiple<i>(sum, top, row, a[i]);
    });
  }

  __attribute__((noinline)) static Number sum_products(const Number& a, const Number& b,
                                                       const Number& c, const Number& d) {
    return in_rows([&](auto i, Value& sum, Word& top) __attribute__((always_inline)) {
      Steps::add_multiple(sum, top, words(a), words(b)[i]);
      Steps::add_multiple(sum, top, words(c), words(d)[i]);
    });
  }

 private:
  static constexpr std::size_t count = Modulus::count / 2;
  using Value = Words<count>;

  static constexpr Value modulus = std::bit_cast<Value>(Modulus::value());

  static FFTARENA_INLINE const Value& words(const Number& number) {
    return reinterpret_cast<const Value&>(number);
  }

  static FFTARENA_INLINE Number number_of(const Value& value) {
    Number number;
    FK20_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
      reinterpret_cast<Value&>(number)[i] = value[i];
    }
    return number;
  }

  static FFTARENA_INLINE Number reduced(Value& a) {
    Steps::reduce(a, modulus);
    return number_of(a);
  }

  /// After each row, a multiple of the modulus cancels the sum's lowest word, which is dropped.
  template <class AddRow>
  static FFTARENA_INLINE Number in_rows(const AddRow& add_row) {
    Value sum{};
    const auto step = [&](auto i) __attribute__((always_inline)) {
      Word top = 0;
      add_row(i, sum, top);
      Steps::add_multiple(sum, top, modulus, sum[0] * Modulus::negated_inverse);
      FK20_UNROLL
      for (std::size_t j = 1; j < count; ++j) {
        sum[j - 1] = sum[j];
      }
      sum[count - 1] = top;
    };
    [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
      (step(std::integral_constant<std::size_t, I>{}), ...);
    }(std::make_index_sequence<count>{});
    return reduced(sum);
  }
};

/// The fastest steps that the processor has.
template <class Modulus>
struct HostArithmetic : Wide<Modulus> {};

#ifdef FK20_HAVE_X86_STEPS
template <class Modulus>
  requires(Modulus::count == 12)
struct HostArithmetic<Modulus> : Wide<Modulus, X86Steps> {
  using Fast = Wide<Modulus, X86Steps>;
  using Number = typename Fast::Number;

  static FFTARENA_INLINE Number multiply(const Number& a, const Number& b) {
    return (has_adx ? Fast::multiply : Wide<Modulus>::multiply)(a, b);
  }
  static FFTARENA_INLINE Number square(const Number& a) {
    return (has_adx ? Fast::square : Wide<Modulus>::square)(a);
  }
  static FFTARENA_INLINE Number sum_products(const Number& a, const Number& b, const Number& c,
                                             const Number& d) {
    return (has_adx ? Fast::sum_products : Wide<Modulus>::sum_products)(a, b, c, d);
  }
};
#endif

}  // namespace fftarena::kernels::fk20
