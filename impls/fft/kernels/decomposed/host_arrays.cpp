#include "impls/fft/kernels/decomposed/host_arrays.hpp"

#include <fmt/format.h>

#include <fftarena/runtime/context.hpp>

namespace fftarena::kernels::fft::decomposed {

AllocateOnHost host_allocator(Size max_bytes) {
  return [max_bytes, host = std::shared_ptr(make_host_context({})),
          held = std::make_shared<Size>()](Size bytes) -> HostArray {
    if (max_bytes > 0 && *held + bytes > max_bytes) {
      throw Unsupported(fmt::format("its own arrays need {} of host memory, and {} is allowed",
                                    format_bytes(*held + bytes), format_bytes(max_bytes)));
    }
    // In a pair, the buffer is destroyed before its context.
    const auto array =
        std::make_shared<std::pair<std::shared_ptr<Context>, Buffer>>(host, Buffer(*host, bytes));
    *held += bytes;
    return {array->second.data(), [array, held, bytes](std::byte*) { *held -= bytes; }};
  };
}

}  // namespace fftarena::kernels::fft::decomposed
