// The loops work on a real's bits where they can. So they have no branch and no comparison that
// could trap, and become vector operations.

#include <fftarena/array_arithmetic.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <fftarena/array_workload.hpp>
#include <fftarena/random.hpp>

namespace fftarena {
namespace {

constexpr Size min_shared_bytes = 64 * kibibyte;
constexpr Size one_core_bytes = 4 * mebibyte;
/// A larger array is shared among OpenMP's threads.
Size threaded_bytes = one_core_bytes;

/// Few enough for a sum of squares in working precision.
constexpr Size block_bytes = 32 * kibibyte;

template <class Real>
using Bits = std::conditional_t<sizeof(Real) == 2, std::int16_t,
                                std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>>;

/// They are ordered as the magnitudes are, with NaN above infinity.
template <class Real>
FFTARENA_INLINE Bits<Real> magnitude_bits(Real value) {
  return std::bit_cast<Bits<Real>>(value) & std::numeric_limits<Bits<Real>>::max();
}

/// All ones for a NaN, and else zero.
template <class Real>
FFTARENA_INLINE Bits<Real> gap_mask(Real value) {
  return magnitude_bits(value) > magnitude_bits(std::numeric_limits<Real>::infinity()) ? -1 : 0;
}

/// Calls `visit(begin, end)` for blocks of bytes.
template <class Visit>
void for_each_block(Size bytes, const Visit& visit) {
  const auto visit_from = [&](Size begin) { visit(begin, std::min(bytes, begin + block_bytes)); };
  if (bytes <= threaded_bytes) {
    for (Size begin = 0; begin < bytes; begin += block_bytes) {
      visit_from(begin);
    }
    return;
  }
#pragma omp parallel for schedule(static)
  for (Size begin = 0; begin < bytes; begin += block_bytes) {
    visit_from(begin);
  }
}

FFTARENA_FOR_EACH_PROCESSOR void fill_block(std::byte* to, Size bytes, std::uint64_t pair) {
  const Size pairs = bytes / 8;
#pragma omp simd
  for (Size i = 0; i < pairs; ++i) {
    std::memcpy(to + 8 * i, &pair, 8);
  }
  std::memcpy(to + 8 * pairs, &pair, bytes % 8);
}

#ifdef __x86_64__
__attribute__((target("clflushopt"))) void evict_block(const std::byte* begin,
                                                       const std::byte* end) {
  constexpr int line_bytes = 64;
  for (const std::byte* line = begin; line < end; line += line_bytes) {
    _mm_clflushopt(const_cast<std::byte*>(line));
  }
  _mm_sfence();
}
#endif

template <class Stored>
struct Block {
  using Real = ArithmeticType<Stored>;

  Block(const MixedArray& mixture, Size begin, Size end)
      : first(reinterpret_cast<const Stored*>(mixture.first + begin)),
        second(reinterpret_cast<const Stored*>(mixture.second + begin)),
        count((end - begin) / Size{sizeof(Stored)}),
        first_weight(static_cast<Real>(mixture.first_weight)),
        second_weight(static_cast<Real>(mixture.second_weight)),
        unit(static_cast<Real>(mixture.unit)) {}

  [[nodiscard]] FFTARENA_INLINE Stored mixed(Size i) const {
    return mix_reals<Stored>(first_weight, first[i], second_weight, second[i]);
  }

  const Stored* first;
  const Stored* second;
  Size count;
  Real first_weight;
  Real second_weight;
  Real unit;
};

template <class Stored>
FFTARENA_INLINE Bits<Stored> bits_of(Stored value) {
  return std::bit_cast<Bits<Stored>>(value);
}

template <class Stored>
FFTARENA_FOR_EACH_PROCESSOR void mix_block(const Block<Stored> block, Stored* to) {
#pragma omp simd
  for (Size i = 0; i < block.count; ++i) {
    const auto gap = gap_mask<ArithmeticType<Stored>>(block.first[i]);
    to[i] = std::bit_cast<Stored>(static_cast<Bits<Stored>>((bits_of(block.first[i]) & gap) |
                                                            (bits_of(block.mixed(i)) & ~gap)));
  }
}

template <class Stored>
FFTARENA_FOR_EACH_PROCESSOR ArrayDistance compare_block(const Block<Stored> block,
                                                        const Stored* found) {
  using Real = ArithmeticType<Stored>;
  Real error_squares = 0;
  Real answer_squares = 0;
  Bits<Real> largest_error = 0;
  Bits<Real> peak = 0;
  Bits<Real> gap_changes = 0;
#pragma omp simd reduction(+ : error_squares, answer_squares) reduction(max : largest_error, peak) \
    reduction(| : gap_changes)
  for (Size i = 0; i < block.count; ++i) {
    const Real mixed = block.mixed(i);
    const Bits<Real> gap = gap_mask<Real>(block.first[i]);
    const Bits<Real> error = magnitude_bits<Real>(found[i] - mixed) & ~gap;
    const Bits<Real> answer = magnitude_bits(mixed) & ~gap;
    gap_changes |= (bits_of(found[i]) ^ bits_of(block.first[i])) & gap;
    largest_error = error > largest_error ? error : largest_error;
    peak = answer > peak ? answer : peak;
    const Real scaled_error = std::bit_cast<Real>(error) * block.unit;
    const Real scaled_answer = std::bit_cast<Real>(answer) * block.unit;
    error_squares += scaled_error * scaled_error;
    answer_squares += scaled_answer * scaled_answer;
  }
  const Real error = std::bit_cast<Real>(largest_error);
  return {error_squares, answer_squares, std::isnan(error) ? HUGE_VAL : error,
          std::bit_cast<Real>(peak), gap_changes != 0};
}

class HostArithmetic final : public ArrayArithmetic {
 public:
  void poison(std::byte* to, Size bytes, std::uint64_t pattern) override {
    const bool is_shifted = reinterpret_cast<std::uintptr_t>(to) % 8 != 0;
    const std::uint64_t pair = is_shifted ? std::rotl(pattern, 32) : pattern;
    for_each_block(bytes, [&](Size begin, Size end) { fill_block(to + begin, end - begin, pair); });
  }

  void mix(const MixedArray& mixture, std::byte* to) override {
    with_stored_type(mixture.precision, [&]<class Stored>(Stored) {
      for_each_block(mixture.bytes, [&](Size begin, Size end) {
        mix_block<Stored>({mixture, begin, end}, reinterpret_cast<Stored*>(to + begin));
      });
    });
  }

  ArrayDistance compare(const MixedArray& mixture, const std::byte* found) override {
    parts_.resize(divide_up(mixture.bytes, block_bytes));
    with_stored_type(mixture.precision, [&]<class Stored>(Stored) {
      for_each_block(mixture.bytes, [&](Size begin, Size end) {
        parts_[begin / block_bytes] = compare_block<Stored>(
            {mixture, begin, end}, reinterpret_cast<const Stored*>(found + begin));
      });
    });
    ArrayDistance all;
    for (const ArrayDistance& part : parts_) {
      all.error_squares += part.error_squares;
      all.answer_squares += part.answer_squares;
      all.largest_error = std::max(all.largest_error, part.largest_error);
      all.peak = std::max(all.peak, part.peak);
      all.touches_gap = all.touches_gap || part.touches_gap;
    }
    return all;
  }

  /// From the end, which a late thread is the likeliest not to have reached.
  void sample(const std::byte* from, Size bytes, int count, std::uint32_t* to) override {
    for (int i = count - 1; i >= 0; --i) {
      std::memcpy(to + i, from + 4 * sampled_word(i, count, bytes / 4), 4);
    }
  }

 private:
  std::vector<ArrayDistance> parts_;
};

}  // namespace

ArrayArithmetic& host_arithmetic() {
  static HostArithmetic arithmetic;
  return arithmetic;
}

void evict_from_caches([[maybe_unused]] const std::byte* data, [[maybe_unused]] Size bytes) {
#ifdef __x86_64__
  if (bytes <= 512 * mebibyte && __builtin_cpu_supports("clflushopt")) {
    for_each_block(bytes, [&](Size begin, Size end) { evict_block(data + begin, data + end); });
  }
#endif
}

void keep_arithmetic_on_one_core(bool is_kept) {
  threaded_bytes = is_kept ? one_core_bytes : min_shared_bytes;
}

Mixture fresh_mixture(const TestVector& first, const TestVector& second, Size number) {
  const auto weight = [&](std::uint64_t term) {
    const auto draw = CounterRandom(0, term).uniform<float>(number);
    return std::copysign(0.25F, draw) + draw / 4;
  };
  return {&first, &second, weight(0), weight(1)};
}

}  // namespace fftarena
