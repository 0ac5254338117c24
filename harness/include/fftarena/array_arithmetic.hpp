#pragma once

// The harness makes fresh inputs as mixtures, a x + b y, of two inputs whose answers it knows, and
// compares an output with the same mixture of the answers. Each device supplies that arithmetic.

#include <cmath>
#include <cstdint>

#include <fftarena/half.hpp>
#include <fftarena/interface.hpp>
#include <fftarena/precision.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

/// One element of a mixture. The explicit FMA gives the same bits on the host and on a device.
template <class Stored>
FFTARENA_HOST_DEVICE FFTARENA_INLINE Stored mix_reals(ArithmeticType<Stored> first_weight,
                                                      ArithmeticType<Stored> first,
                                                      ArithmeticType<Stored> second_weight,
                                                      ArithmeticType<Stored> second) {
  return static_cast<Stored>(std::fma(first_weight, first, second_weight * second));
}

/// Two arrays of reals and their weights. A NaN in `first` marks a gap between strided elements,
/// and is copied to the mixture unchanged.
struct MixedArray {
  Precision precision = Precision::f32;
  Size bytes = 0;
  const std::byte* first = nullptr;
  const std::byte* second = nullptr;
  double first_weight = 0;
  double second_weight = 0;
  /// A power of two. Values are multiplied by it before they are squared, so that none overflows.
  double unit = 1;
};

/// How far an array is from a mixture. The sums of squares are of values times `MixedArray::unit`.
struct ArrayDistance {
  double error_squares = 0;
  double answer_squares = 0;
  /// Infinite or NaN if the array has such a value.
  double largest_error = 0;
  double peak = 0;
  bool touches_gap = false;
};

/// The operations with which the harness prepares and checks arrays around each execution, without
/// moving them between the host and a device. On a device, they are queued on its stream.
class ArrayArithmetic : public Interface {
 public:
  static constexpr int max_samples = 256;

  /// The index of one of `count` evenly spaced samples, from an array's first word to its last.
  FFTARENA_HOST_DEVICE static constexpr Size sampled_word(int sample, int count, Size words) {
    return count > 1 ? (words - 1) * sample / (count - 1) : 0;
  }

  /// Fills memory with a `poison_pattern`, whose low 4 bytes go to the multiples of 8.
  virtual void poison(std::byte* to, Size bytes, std::uint64_t pattern) = 0;
  virtual void mix(const MixedArray& mixture, std::byte* to) = 0;
  /// Waits for the result.
  virtual ArrayDistance compare(const MixedArray& mixture, const std::byte* found) = 0;
  /// Copies `count` words of 4 bytes, at most `max_samples`, from all over an array.
  virtual void sample(const std::byte* from, Size bytes, int count, std::uint32_t* to) = 0;
};

/// For host memory. It uses all threads on large arrays.
ArrayArithmetic& host_arithmetic();

/// Flushes an array from the CPU's caches. It does nothing if the array is far larger than they
/// are, or if the CPU lacks CLFLUSHOPT.
void evict_from_caches(const std::byte* data, Size bytes);

/// While this is set, `host_arithmetic` uses only the calling thread for arrays that fit in one
/// core's caches, so that the data stays in those caches.
void keep_arithmetic_on_one_core(bool is_kept);

}  // namespace fftarena
