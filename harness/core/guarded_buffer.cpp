#include <fftarena/guarded_buffer.hpp>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <fftarena/array_arithmetic.hpp>
#include <fftarena/random.hpp>

namespace fftarena {
namespace {

constexpr Size word_bytes = sizeof(std::uint32_t);
constexpr Size parallel_bytes = mebibyte;

}  // namespace

std::uint64_t poison_pattern(Precision precision, unsigned tag) {
  if (precision_traits(precision).is_half()) {
    const std::uint64_t half = (precision == Precision::f16 ? 0x7d81U : 0x7f81U) + (tag & 0x1fU);
    return half * 0x0001000100010001U;
  }
  const std::uint64_t single = 0x7fa5a500U + (tag & 0xffU);
  return (precision == Precision::f32 ? single : std::uint64_t{0x7ff5a5a5}) << 32 | single;
}

GuardedBuffer::GuardedBuffer(Size bytes, Size shift, std::uint64_t pattern, Device* pin_for)
    : bytes_(bytes),
      front_(guard_bytes + shift),
      pattern_(pattern),
      memory_(image_bytes(), pin_for) {}

std::uint32_t GuardedBuffer::word_at(Size offset) const {
  return static_cast<std::uint32_t>(((front_ + offset) & word_bytes) == 0 ? pattern_
                                                                          : pattern_ >> 32);
}

void GuardedBuffer::poison(Size begin, Size end) {
  host_arithmetic().poison(data() + begin, end - begin, pattern_);
}

void GuardedBuffer::poison_guards() {
  poison(-front_, 0);
  poison(bytes_, bytes_ + guard_bytes);
}

std::optional<Size> GuardedBuffer::first_touched(Size begin, Size end) const {
  Size first = end;
  // A range of 16-bit reals may end in half a word. Their pattern repeats every two bytes.
  const Size words_end = end - (end - begin) % word_bytes;
  if (words_end < end && std::memcmp(data() + words_end, &pattern_, end - words_end) != 0) {
    first = words_end;
  }
#pragma omp parallel for schedule(static) reduction(min : first) if (end - begin > parallel_bytes)
  for (Size offset = begin; offset < words_end; offset += word_bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, data() + offset, word_bytes);
    if (word != word_at(offset)) {
      first = std::min(first, offset);
    }
  }
  return first < end ? std::optional(first) : std::nullopt;
}

/// A sum of mixed words, each with its place.
std::uint64_t GuardedBuffer::digest() const {
  constexpr CounterRandom mixer(0, 0);
  constexpr std::uint64_t spread = 0xd1342543de82ef95;
  constexpr Size pair_bytes = sizeof(std::uint64_t);
  const Size pairs = bytes_ / pair_bytes;
  std::uint64_t sum = 0;
  std::memcpy(&sum, data() + pairs * pair_bytes, bytes_ % pair_bytes);
#pragma omp parallel for schedule(static) reduction(+ : sum) if (bytes_ > parallel_bytes)
  for (Size i = 0; i < pairs; ++i) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, data() + i * pair_bytes, pair_bytes);
    sum += mixer.bits(pair + spread * i);
  }
  return sum;
}

std::optional<std::string> GuardedBuffer::stray_write(const std::string& name) const {
  if (const auto offset = first_touched(-front_, 0)) {
    return fmt::format("it wrote {} bytes before the start of the {}", -*offset, name);
  }
  if (const auto offset = first_touched(bytes_, bytes_ + guard_bytes)) {
    return fmt::format("it wrote past the end of the {}, first at {} bytes beyond", name,
                       *offset - bytes_);
  }
  return std::nullopt;
}

}  // namespace fftarena
