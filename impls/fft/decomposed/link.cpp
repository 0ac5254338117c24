#include "impls/fft/decomposed/link.hpp"

#include <algorithm>
#include <limits>

#include <fftarena/cuda.hpp>

#include "impls/fft/common/strides.hpp"

namespace fftarena::fft::decomposed {
namespace {

/// A strided copy as calls that each move a stack of rows.
struct Calls {
  Calls(const std::vector<Axis>& axes, Size element_bytes) {
    const Rows rows(axes);
    row_bytes = rows.length * element_bytes;
    repeats = rows.repeats;
    // CUDA takes a pitch that spans a row and fits 31 bits.
    const auto height = [&](const Axis& axis) {
      const auto [low, high] = std::minmax(axis.in_stride, axis.out_stride);
      const bool fits =
          low >= rows.length && high * element_bytes <= std::numeric_limits<int>::max();
      return fits ? axis.length : 0;
    };
    const auto tallest = std::ranges::max_element(repeats, {}, height);
    if (tallest != repeats.end() && height(*tallest) > 0) {
      stack = *tallest;
      repeats.erase(tallest);
    }
  }

  Size row_bytes = 0;
  Axis stack;
  std::vector<Axis> repeats;
};

}  // namespace

bool suits_copy_engine(const std::vector<Axis>& axes, Size element_bytes) {
  constexpr Size shortest_row = 64;
  constexpr Size smallest_call = 32 * kibibyte;
  const Calls calls(axes, element_bytes);
  return (calls.stack.length == 1 || calls.row_bytes >= shortest_row) &&
         (calls.repeats.empty() || calls.row_bytes * calls.stack.length >= smallest_call);
}

void copy_over_link(std::byte* to, const std::byte* from, const std::vector<Axis>& axes,
                    Size element_bytes, cudaStream_t stream) {
  const Calls calls(axes, element_bytes);
  for (Size call = 0; call < element_count(calls.repeats); ++call) {
    const Offsets offsets = offsets_at(calls.repeats, call);
    std::byte* target = to + offsets.out * element_bytes;
    const std::byte* source = from + offsets.in * element_bytes;
    cuda::check(calls.stack.length == 1
                    ? cudaMemcpyAsync(target, source, calls.row_bytes, cudaMemcpyDefault, stream)
                    : cudaMemcpy2DAsync(target, calls.stack.out_stride * element_bytes, source,
                                        calls.stack.in_stride * element_bytes, calls.row_bytes,
                                        calls.stack.length, cudaMemcpyDefault, stream),
                "a transfer");
  }
}

}  // namespace fftarena::fft::decomposed
