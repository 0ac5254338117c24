#include "suites/fft/coverage.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

namespace fftarena::fft {
namespace {

constexpr Size mask_bits = 64;

void set_bits(std::vector<std::uint64_t>& masks, Size begin, Size end) {
  while (begin < end) {
    const Size count = std::min(end - begin, mask_bits - begin % mask_bits);
    const std::uint64_t ones = ~std::uint64_t{0} >> (mask_bits - count);
    std::atomic_ref(masks[begin / mask_bits])
        .fetch_or(ones << begin % mask_bits, std::memory_order_relaxed);
    begin += count;
  }
}

}  // namespace

Coverage::Coverage(const std::vector<const Side*>& sides)
    : word_bytes_(std::min(4, precision_traits(sides.front()->precision()).real_bytes)),
      words_(sides.front()->array_bytes() / word_bytes_) {
  if (std::ranges::any_of(sides, &Side::fills_array)) {
    return;
  }
  covered_.resize(divide_up(words_, mask_bits));
  for (const Side* side : sides) {
    const Size width = side->layout().element_bytes / word_bytes_;
    const bool is_packed = side->row_stride() == 1;
    side->for_each_run([&](const Run& run, Value* /*scratch*/) {
      const Size first = side->byte_offset(run) / word_bytes_;
      for (Size i = 0; i < (is_packed ? 1 : run.count); ++i) {
        const Size begin = first + i * side->row_stride() * width;
        set_bits(covered_, begin, begin + (is_packed ? run.count : 1) * width);
      }
    });
  }
}

template <class Visit>
void Coverage::find_gap(const Visit& visit) const {
  // The first word from `word` on that is, or is not, covered.
  const auto next = [&](Size word, bool is_covered) {
    for (; word < words_; word = round_up(word + 1, mask_bits)) {
      const std::uint64_t mask = covered_[word / mask_bits];
      if (const std::uint64_t rest = (is_covered ? mask : ~mask) >> word % mask_bits; rest != 0) {
        return std::min(words_, word + std::countr_zero(rest));
      }
    }
    return words_;
  };
  for (Size begin = covered_.empty() ? words_ : next(0, false); begin < words_;) {
    const Size end = next(begin, true);
    if (visit(begin * word_bytes_, end * word_bytes_)) {
      return;
    }
    begin = next(end, false);
  }
}

void Coverage::poison_gaps(GuardedBuffer& buffer) const {
  find_gap([&](Size begin, Size end) {
    buffer.poison(begin, end);
    return false;
  });
}

std::optional<Size> Coverage::first_touched_gap(const GuardedBuffer& buffer) const {
  std::optional<Size> first;
  find_gap(
      [&](Size begin, Size end) { return (first = buffer.first_touched(begin, end)).has_value(); });
  return first;
}

}  // namespace fftarena::fft
