#include <fftarena/guarded_buffer.hpp>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

namespace fftarena {
namespace {

constexpr Size word_bytes = sizeof(std::uint32_t);
constexpr Size parallel_bytes = mebibyte;

}  // namespace

std::uint64_t poison_pattern(Precision precision, unsigned tag) {
  const std::uint64_t single = 0x7fa5a500U + (tag & 0xffU);
  return (precision == Precision::f32 ? single : std::uint64_t{0x7ff5a5a5}) << 32 | single;
}

GuardedBuffer::GuardedBuffer(Size bytes, Size shift, std::uint64_t pattern, Device* pin_for)
    : bytes_(bytes),
      front_(guard_bytes + shift),
      pattern_(pattern),
      memory_(image_bytes(), pin_for) {}

std::uint32_t GuardedBuffer::word_at(Size offset) const {
  return static_cast<std::uint32_t>((offset & word_bytes) == 0 ? pattern_ : pattern_ >> 32);
}

void GuardedBuffer::poison(Size begin, Size end) {
  const auto fill = [this](Size from, Size to) {
    std::byte* const base = data();
    const std::uint64_t pair = std::uint64_t{word_at(from + word_bytes)} << 32 | word_at(from);
    for (; from + 2 * word_bytes <= to; from += 2 * word_bytes) {
      std::memcpy(base + from, &pair, 2 * word_bytes);
    }
    std::memcpy(base + from, &pair, to - from);
  };
  if (end - begin <= parallel_bytes) {
    fill(begin, end);
    return;
  }
#pragma omp parallel for schedule(static)
  for (Size from = begin; from < end; from += parallel_bytes) {
    fill(from, std::min(end, from + parallel_bytes));
  }
}

void GuardedBuffer::poison_guards() {
  poison(-front_, 0);
  poison(bytes_, bytes_ + guard_bytes);
}

std::optional<Size> GuardedBuffer::first_touched(Size begin, Size end) const {
  Size first = end;
#pragma omp parallel for schedule(static) reduction(min : first) if (end - begin > parallel_bytes)
  for (Size offset = begin; offset < end; offset += word_bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, data() + offset, word_bytes);
    if (word != word_at(offset)) {
      first = std::min(first, offset);
    }
  }
  return first < end ? std::optional(first) : std::nullopt;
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
