#pragma once

#include <cstdint>
#include <limits>

namespace fftarena {

/// Random numbers as a function of a counter, so that any part of an input can be made again, in
/// any order and on any thread. The mixing function is that of SplitMix64.
class CounterRandom {
 public:
  /// Each `stream` of one seed is a separate sequence.
  constexpr CounterRandom(std::uint64_t seed, std::uint64_t stream)
      : key_(mix(mix(seed + step) + stream * step)) {}

  [[nodiscard]] constexpr std::uint64_t bits(std::uint64_t counter) const {
    return mix(key_ + counter * step);
  }

  /// Uniform in (-1, 1) with zero mean: an odd multiple of 2^-digits, so never zero and exact.
  template <class Real>
  [[nodiscard]] constexpr Real uniform(std::uint64_t counter) const {
    constexpr int digits = std::numeric_limits<Real>::digits;
    constexpr Real scale = Real{1} / static_cast<Real>(std::uint64_t{1} << digits);
    return static_cast<Real>((static_cast<std::int64_t>(bits(counter)) >> (63 - digits)) | 1) *
           scale;
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t key_;
};

}  // namespace fftarena
