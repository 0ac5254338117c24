// A copy engine has few reads in flight, so short rows that lie far apart leave it waiting. This
// kernel reads host memory itself, with enough loads in flight to cover those waits. PCIe
// bounds it. It takes only a few blocks: more would crowd out the downloads, and the transforms
// need the rest of the device.

#include "impls/fft/kernels/decomposed/fetch_rows.hpp"

#include <cstdint>

#include <fftarena/runtime/launch.hpp>

namespace fftarena::kernels::fft::decomposed {
namespace {

constexpr unsigned blocks = 32;
constexpr unsigned block_threads = 256;
constexpr unsigned loads_in_flight = 4;

template <class Word>
__global__ void fetch_kernel(std::byte* to, const std::byte* from, RowStack stack) {
  const auto row_words = static_cast<std::uint32_t>(stack.row_bytes / sizeof(Word));
  const auto words = static_cast<std::uint32_t>(stack.rows) * row_words;
  constexpr unsigned tile = block_threads * loads_in_flight;
  for (std::uint32_t first = blockIdx.x * tile + threadIdx.x; first < words;
       first += gridDim.x * tile) {
    Word values[loads_in_flight];  // NOLINT(modernize-avoid-c-arrays): std::array is host code
    FFTARENA_UNROLL
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      if (const std::uint32_t word = first + i * block_threads; word < words) {
        values[i] = reinterpret_cast<const Word*>(from + word / row_words *
                                                             stack.from_pitch)[word % row_words];
      }
    }
    FFTARENA_UNROLL
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      if (const std::uint32_t word = first + i * block_threads; word < words) {
        reinterpret_cast<Word*>(to + word / row_words * stack.to_pitch)[word % row_words] =
            values[i];
      }
    }
  }
}

}  // namespace

void fetch_rows(std::byte* to, const std::byte* from, const RowStack& stack, cudaStream_t stream) {
  void* mapped = nullptr;
  cuda::check(cudaHostGetDevicePointer(&mapped, const_cast<std::byte*>(from), 0),
              "mapping pinned memory");
  const auto bits = reinterpret_cast<std::uintptr_t>(to) |
                    reinterpret_cast<std::uintptr_t>(mapped) | stack.row_bytes | stack.from_pitch |
                    stack.to_pitch;
  const auto kernel = bits % sizeof(uint4) == 0 ? fetch_kernel<uint4> : fetch_kernel<uint2>;
  launch(kernel, {blocks, block_threads}, stream, to, static_cast<const std::byte*>(mapped), stack);
}

}  // namespace fftarena::kernels::fft::decomposed
