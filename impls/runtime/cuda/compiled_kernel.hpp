#pragma once

// Kernels that NVRTC compiles at run time.

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <vector>

#include <fftarena/runtime/sizes.hpp>

struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;

namespace fftarena::cuda {

struct Header {
  /// As it is included.
  const char* name;
  const char* text;
};

/// Machine code for a compute capability such as 90. It is kept on disk, where later calls find it
/// without loading NVRTC. Throws Unsupported if NVRTC is missing, or does not know the capability.
std::string compile(const std::string& source, const std::vector<Header>& headers, int capability);

/// On the current device, for blocks of one size. `cluster` repeats what its source declares, or
/// is 1.
class CompiledKernel {
 public:
  CompiledKernel(const std::string& machine_code, const char* name, int threads, Size shared_bytes,
                 int cluster);

  /// The kernel has one parameter. If it `starts_early`, it must itself wait for the launch before.
  void launch(Size block_count, bool starts_early, cudaStream_t stream, void* argument) const;

 private:
  CUctx_st* context_ = nullptr;
  std::shared_ptr<CUmod_st> module_;
  CUfunc_st* function_ = nullptr;
  int threads_;
  Size shared_bytes_;
};

}  // namespace fftarena::cuda
