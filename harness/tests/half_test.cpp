#include <catch2/catch_template_test_macros.hpp>

#include <cmath>

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/half.hpp>

using namespace fftarena;

TEMPLATE_TEST_CASE("every 16-bit number converts exactly, and all between round to the nearest", "",
                   Float16, BFloat16) {
  using Half = TestType;
  const PrecisionTraits traits =
      precision_traits(std::is_same_v<Half, Float16> ? Precision::f16 : Precision::bf16);
  const int fractions = 1 << (traits.digits - 1);
  // By the definition. The code of infinity gives the next power of two.
  const auto value_of = [&](int code) {
    const int exponent = code / fractions;
    return std::ldexp(code % fractions + (exponent > 0 ? fractions : 0),
                      std::max(exponent, 1) - traits.max_exponent - traits.digits + 1);
  };
  const auto code_of = [](float value) -> int { return with_bits_of<std::uint16_t>(Half(value)); };
  const int infinity = (2 * traits.max_exponent + 1) * fractions;
  CHECK(value_of(infinity - 1) == traits.max());
  CHECK(value_of(fractions) == traits.min_normal());
  for (int code = 0; code < infinity; ++code) {
    const float value = with_bits_of<Half>(static_cast<std::uint16_t>(code));
    const auto middle = static_cast<float>((value_of(code) + value_of(code + 1)) / 2);
    CAPTURE(code);
    REQUIRE(
        (value == value_of(code) && code_of(value) == code && code_of(-value) == code + 0x8000));
    REQUIRE((code_of(std::nextafter(middle, 0.0F)) == code && code_of(middle) == code + code % 2 &&
             code_of(std::nextafter(middle, HUGE_VALF)) == code + 1));
  }
  CHECK(std::isinf(static_cast<float>(Half(HUGE_VALF))));
  CHECK(std::isnan(static_cast<float>(Half(std::nanf("")))));
}

TEST_CASE("a write of two bytes into 16-bit poison is found") {
  GuardedBuffer buffer(16, 0, poison_pattern(Precision::f16, 1), nullptr);
  buffer.poison(2, 12);
  CHECK(std::isnan(static_cast<float>(reinterpret_cast<Float16*>(buffer.data())[5])));
  CHECK(!buffer.first_touched(2, 12));
  reinterpret_cast<Float16*>(buffer.data())[5] = Float16(1);
  CHECK(buffer.first_touched(2, 12) == 10);
  CHECK(!buffer.first_touched(2, 10));
}
