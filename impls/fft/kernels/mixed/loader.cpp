#include "impls/fft/kernels/mixed/loader.hpp"

#include <future>

#include "impls/runtime/cuda/compiled_kernel.hpp"

namespace fftarena::kernels::fft::mixed {

std::string compile_kernel(const LaunchCode& code, int capability) {
  const std::vector<cuda::Header> headers{
#include "mixed_headers.inc"
  };
  return cuda::compile(code.source(), headers, capability);
}

std::vector<Kernel> load_kernels(const std::vector<const LaunchCode*>& codes) {
  const int capability = 10 * cuda::attribute(cudaDevAttrComputeCapabilityMajor) +
                         cuda::attribute(cudaDevAttrComputeCapabilityMinor);
  std::vector<std::future<std::string>> compiled;
  compiled.reserve(codes.size());
  for (const LaunchCode* code : codes) {
    const auto where = compiled.empty() ? std::launch::deferred : std::launch::async;
    compiled.push_back(std::async(where, compile_kernel, std::cref(*code), capability));
  }
  std::vector<Kernel> kernels;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const LaunchCode& code = *codes[i];
    const auto kernel = std::make_shared<cuda::CompiledKernel>(
        compiled[i].get(), kernel_name, code.block.threads, code.shared_bytes, code.block.cluster);
    kernels.emplace_back([kernel, capability](Arguments arguments, Size block_count, bool follows,
                                              cudaStream_t stream) {
      kernel->launch(block_count, follows && capability >= 90, stream, &arguments);
    });
  }
  return kernels;
}

}  // namespace fftarena::kernels::fft::mixed
