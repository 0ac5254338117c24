#include "impls/fft/kernels/decomposed/copies.hpp"

#include <algorithm>
#include <limits>

#include <fftarena/runtime/cuda.hpp>

#include "impls/fft/kernels/decomposed/fetch_rows.hpp"
#include "impls/fft/kernels/decomposed/planner.hpp"
#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

/// A strided copy as calls that each move a stack of rows.
class Calls {
 public:
  Calls(const std::vector<Axis>& axes, Size element_bytes) : element_bytes_(element_bytes) {
    const Rows rows(axes);
    repeats_ = rows.repeats;
    Axis stacked{1, rows.length, rows.length};
    // CUDA takes a pitch that spans a row and fits 31 bits.
    const auto height = [&](const Axis& axis) {
      const auto [low, high] = std::minmax(axis.in_stride, axis.out_stride);
      const bool fits =
          low >= rows.length && high * element_bytes <= std::numeric_limits<int>::max();
      return fits ? axis.length : 0;
    };
    const auto tallest = std::ranges::max_element(repeats_, {}, height);
    if (tallest != repeats_.end() && height(*tallest) > 0) {
      stacked = *tallest;
      repeats_.erase(tallest);
    }
    stack_ = {.rows = stacked.length,
              .row_bytes = rows.length * element_bytes,
              .from_pitch = stacked.in_stride * element_bytes,
              .to_pitch = stacked.out_stride * element_bytes};
  }

  [[nodiscard]] const RowStack& stack() const { return stack_; }

  /// Whether neither the rows nor the calls are so small that their overhead rules.
  [[nodiscard]] bool are_large() const {
    constexpr Size shortest_row = 64;
    constexpr Size smallest_call = 32 * kibibyte;
    return (stack_.rows == 1 || stack_.row_bytes >= shortest_row) &&
           (repeats_.empty() || stack_.row_bytes * stack_.rows >= smallest_call);
  }

  template <class Copy>
  void queue(std::byte* to, const std::byte* from, cudaStream_t stream, const Copy& copy) const {
    for (Size call = 0; call < element_count(repeats_); ++call) {
      const Offsets offsets = offsets_at(repeats_, call);
      copy(to + offsets.out * element_bytes_, from + offsets.in * element_bytes_, stack_, stream);
    }
  }

 private:
  Size element_bytes_;
  RowStack stack_;
  std::vector<Axis> repeats_;
};

void use_copy_engine(std::byte* to, const std::byte* from, const RowStack& stack,
                     cudaStream_t stream) {
  cuda::check(stack.rows == 1
                  ? cudaMemcpyAsync(to, from, stack.row_bytes, cudaMemcpyDefault, stream)
                  : cudaMemcpy2DAsync(to, stack.to_pitch, from, stack.from_pitch, stack.row_bytes,
                                      stack.rows, cudaMemcpyDefault, stream),
              "a transfer");
}

}  // namespace

bool uploads_well(const std::vector<Axis>& axes, Size element_bytes) {
  return Calls(axes, element_bytes).are_large();
}

bool downloads_well(const std::vector<Axis>& axes, Size element_bytes) {
  // Short rows that lie a large power of two apart have been written at a tenth of the link's rate.
  constexpr Size colliding_pitch = 256 * kibibyte;
  constexpr Size safe_row = 3 * kibibyte;
  const Calls calls(axes, element_bytes);
  const RowStack& stack = calls.stack();
  return calls.are_large() &&
         (stack.to_pitch % colliding_pitch != 0 || stack.row_bytes >= safe_row);
}

void queue_upload(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                  Size element_bytes, cudaStream_t stream) {
  const Calls calls(axes, element_bytes);
  const RowStack& stack = calls.stack();
  const bool stalls = stack.rows > 1 && stalls_copy_engine(stack.row_bytes, stack.from_pitch);
  // The kernel moves 8 bytes at a time, and reals in f32 have 4.
  const bool is_aligned = element_bytes >= 8 && reinterpret_cast<std::uintptr_t>(from) % 8 == 0;
  calls.queue(to, from, stream, stalls && is_aligned ? fetch_rows : use_copy_engine);
}

void queue_copy(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                Size element_bytes, cudaStream_t stream) {
  Calls(axes, element_bytes).queue(to, from, stream, use_copy_engine);
}

}  // namespace fftarena::kernels::fft::decomposed
