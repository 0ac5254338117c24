#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <fftarena/memory.hpp>
#include <fftarena/precision.hpp>

namespace fftarena {

/// Eight bytes that read as signalling NaNs in a precision. A result that depends on them is NaN,
/// and any arithmetic on them changes their bits. Each buffer gets its own tag, so that a copy from
/// one buffer's guard into another's is seen.
std::uint64_t poison_pattern(Precision precision, unsigned tag);

/// A host array between two guards: regions that hold a poison pattern, so that writes out of
/// bounds show. Its size and shift are multiples of 4. Offsets are in bytes from `data()`, and are
/// multiples of 4 too, or of 2 with the pattern of a 16-bit precision.
class GuardedBuffer {
 public:
  static constexpr Size guard_bytes = 16 * kibibyte;

  /// `data()` lies `shift` bytes past a page boundary; those bytes belong to the front guard.
  GuardedBuffer(Size bytes, Size shift, std::uint64_t pattern, Device* pin_for);

  [[nodiscard]] std::byte* data() const { return memory_.data() + front_; }
  [[nodiscard]] Size bytes() const { return bytes_; }

  /// The array with both guards, for mirroring on a device.
  [[nodiscard]] std::byte* image() const { return memory_.data(); }
  [[nodiscard]] Size image_bytes() const { return front_ + bytes_ + guard_bytes; }
  [[nodiscard]] Size front_bytes() const { return front_; }

  [[nodiscard]] std::uint64_t pattern() const { return pattern_; }

  void poison(Size begin, Size end);
  void poison_guards();

  /// The first offset in a range that does not hold the pattern. It may reach into the guards.
  [[nodiscard]] std::optional<Size> first_touched(Size begin, Size end) const;
  /// A hash of the array without its guards. A change of any one word changes it.
  [[nodiscard]] std::uint64_t digest() const;
  /// A message about the first write into a guard, if there was one. It calls the array `name`.
  [[nodiscard]] std::optional<std::string> stray_write(const std::string& name) const;

 private:
  [[nodiscard]] std::uint32_t word_at(Size offset) const;

  Size bytes_;
  Size front_;
  std::uint64_t pattern_;
  HostMemory memory_;
};

}  // namespace fftarena
