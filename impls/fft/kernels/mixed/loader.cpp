#include "impls/fft/kernels/mixed/loader.hpp"

#include "impls/runtime/cuda/compiled_kernel.hpp"

namespace fftarena::kernels::fft::mixed {

std::string compile_kernel(const LaunchCode& code, int capability) {
  const std::vector<cuda::Header> headers{
#include "mixed_headers.inc"
  };
  return cuda::compile(code.source(), headers, capability);
}

Kernel load_kernel(const LaunchCode& code) {
  const int capability = 10 * cuda::attribute(cudaDevAttrComputeCapabilityMajor) +
                         cuda::attribute(cudaDevAttrComputeCapabilityMinor);
  const auto kernel = std::make_shared<cuda::CompiledKernel>(
      compile_kernel(code, capability), kernel_name, code.block.threads, code.shared_bytes);
  return [kernel](Arguments arguments, Size block_count, bool follows, cudaStream_t stream) {
    kernel->launch(block_count, follows, stream, &arguments);
  };
}

}  // namespace fftarena::kernels::fft::mixed
