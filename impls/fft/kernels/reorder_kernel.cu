// One thread for each element of the result, so writes coalesce and reads gather. A chunk of a few
// MiB sits in L2, which serves the scattered reads, and the kernel hides behind the chunk's
// transfer: PCIe is what bounds it, so there is no tiling.

#include <fftarena/runtime/launch.hpp>

#include "impls/fft/kernels/reorder.hpp"

namespace fftarena::kernels::fft {
namespace {

template <class Real>
__global__ void reorder_kernel(const FFTARENA_GRID_CONSTANT Reorder reorder,
                               const Complex<Real>* source, Complex<Real>* target) {
  const std::uint32_t position = blockIdx.x * blockDim.x + threadIdx.x;
  if (position < reorder.elements) {
    target[position] = reordered_element(reorder, source, position);
  }
}

}  // namespace

void reorder_on_device(const Reorder& reorder, Precision precision, const void* source,
                       void* target, cudaStream_t stream) {
  with_real_type(precision, [&]<class Real>(Real) {
    launch(reorder_kernel<Real>, thread_for_each(reorder.elements), stream, reorder,
           static_cast<const Complex<Real>*>(source), static_cast<Complex<Real>*>(target));
  });
}

}  // namespace fftarena::kernels::fft
