#include <fftarena/fft/lengths.hpp>

#include <algorithm>

namespace fftarena::fft {

std::vector<Size> smooth_lengths(Size first, Size last, Size largest) {
  std::vector<Size> lengths{1};
  for (const Size prime : {2, 3, 5, 7, 11, 13}) {
    // The list grows while it is read, which gives the prime's higher powers.
    for (std::size_t i = 0; prime <= largest && i < lengths.size(); ++i) {
      if (lengths[i] <= last / prime) {
        lengths.push_back(lengths[i] * prime);
      }
    }
  }
  std::erase_if(lengths, [&](Size length) { return length < first || length > last; });
  std::ranges::sort(lengths);
  return lengths;
}

std::vector<Size> prime_lengths(Size first, Size last) {
  first = std::max<Size>(first, 2);
  std::vector<bool> composite(std::max<Size>(0, last - first + 1));
  for (Size factor = 2; factor <= last / factor; ++factor) {
    for (Size n = std::max(factor * factor, round_up(first, factor)); n <= last; n += factor) {
      composite[n - first] = true;
    }
  }
  std::vector<Size> primes;
  for (Size n = first; n <= last; ++n) {
    if (!composite[n - first]) {
      primes.push_back(n);
    }
  }
  return primes;
}

}  // namespace fftarena::fft
