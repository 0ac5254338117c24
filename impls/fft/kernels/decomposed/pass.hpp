#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "impls/fft/kernels/transform.hpp"

#include "impls/fft/kernels/decomposed/transfer.hpp"
#include "impls/fft/kernels/reorder.hpp"

namespace fftarena::kernels::fft::decomposed {

/// An array in host memory.
enum class Place : std::uint8_t { input, output, scratch };

/// An axis of the batch or the transform, or one factor of an axis that is split.
struct Digit {
  Size length = 1;
  Size source_stride = 1;
  Size target_stride = 1;
  /// Whether this pass transforms along it. A chunk then holds all of it.
  bool transformed = false;
  /// How much of it a chunk holds.
  Size extent = 1;
};

/// Before digit j of a split axis is transformed, each element is multiplied by
/// exp(sign 2 pi i j k / (J K)). Here k is the digit that earlier passes have transformed, and J
/// and K are the two lengths.
struct Twiddle {
  std::size_t j_digit;
  std::size_t k_digit;
};

/// In the pass that goes from reals or to them. That side's strides count reals. In a buffer, its
/// rows are padded to the digit's length in complex elements, as for a transform in place.
struct RealAxis {
  std::size_t digit;
  Size length;
  Size Digit::* side;
};

/// One trip of all the data to the device and back, cut into boxes of equal shape. For each chunk:
///
///     upload, [reorder and twiddle], transform, [reorder], download
///
/// A chunk arrives in its source's order and leaves in its target's, so transfers have the longest
/// rows that the box allows. In between, its transforms lie contiguous, as libraries like them
/// best. A chunk at an edge moves only what exists, and computes on its whole buffer.
class ChunkedPass {
 public:
  /// Chunks grow to `usual` elements, and on to `capacity` for as long as their rows are short.
  struct ChunkSize {
    Size usual;
    Size capacity;
    Size good_source_row;
    Size good_target_row;
  };

  /// The transformed digits must fit the capacity.
  ChunkedPass(Place source, Place target, std::vector<Digit> digits, std::vector<Twiddle> twiddles,
              const ChunkSize& size, std::optional<RealAxis> real);

  [[nodiscard]] Place source() const { return source_; }
  [[nodiscard]] Place target() const { return target_; }
  [[nodiscard]] Size chunks() const;
  [[nodiscard]] Size chunk_elements() const { return chunk_elements_; }

  /// The elements in a row of a whole chunk's upload, and of its download.
  [[nodiscard]] Size source_row() const { return frontier(&Digit::source_stride).row; }
  [[nodiscard]] Size target_row() const { return frontier(&Digit::target_stride).row; }

  [[nodiscard]] bool has_twiddles() const { return !twiddles_.empty(); }
  /// Whether elements change places before the transform, and after it. That takes a second buffer.
  [[nodiscard]] bool moves_before() const { return arrival_ != working_; }
  [[nodiscard]] bool moves_after() const { return working_ != departure_; }

  /// Where the transforms read and write. A chunk arrives in its slot, and leaves from it.
  [[nodiscard]] std::pair<std::byte*, std::byte*> transform_buffers(std::byte* slot,
                                                                    std::byte* spare) const {
    return {moves_before() ? spare : slot, moves_after() ? spare : slot};
  }

  /// Whether a chunk's buffer must hold zeros where nothing is uploaded. cuFFT pairs up real
  /// transforms, so what an earlier chunk left there could spoil its neighbour.
  [[nodiscard]] bool needs_clearing(Size chunk) const;
  [[nodiscard]] Transfer upload(Size chunk) const;
  [[nodiscard]] std::optional<Reorder> before(Size chunk, int sign) const;
  /// The contiguous batch of transforms in a chunk; none where it is a plain copy.
  [[nodiscard]] std::optional<Transform> transforms(const Transform& whole) const;
  [[nodiscard]] std::optional<Reorder> after() const;
  [[nodiscard]] Transfer download(Size chunk) const;

 private:
  /// The digits that a chunk has more than one of, fastest first.
  using Order = std::vector<std::size_t>;

  struct Frontier {
    Size row = 1;
    /// The fastest digit that a chunk holds only part of.
    std::optional<std::size_t> digit;
  };

  /// The digit's length in reals if it has reals on this side, and else 0.
  [[nodiscard]] Size real_length(std::size_t digit, Size Digit::* stride) const {
    return real_ && real_->digit == digit && real_->side == stride ? real_->length : 0;
  }
  [[nodiscard]] bool is_real(Size Digit::* stride) const { return real_ && real_->side == stride; }
  [[nodiscard]] Order sorted_by(Size Digit::* stride) const;
  [[nodiscard]] Frontier frontier(Size Digit::* stride) const;
  bool grow(const ChunkSize& size);
  [[nodiscard]] std::vector<Size> origin(Size chunk) const;
  [[nodiscard]] std::vector<Size> buffer_strides(const Order& order) const;
  [[nodiscard]] Transfer transfer(Size chunk, Size Digit::* stride, const Order& order) const;
  [[nodiscard]] Reorder reorder(const Order& from, const Order& to) const;

  Place source_;
  Place target_;
  std::vector<Digit> digits_;
  std::vector<Twiddle> twiddles_;
  std::optional<RealAxis> real_;
  Size chunk_elements_ = 1;
  Order arrival_;
  Order working_;
  Order departure_;
};

}  // namespace fftarena::kernels::fft::decomposed
