#include "impls/fk20/common/device/kernel.hpp"
#include "impls/fk20/common/jobs/program_jobs.hpp"

namespace fftarena::fk20 {

template void launch(const SumJob&, cudaStream_t);
template void launch(const ProductJob&, cudaStream_t);

}  // namespace fftarena::fk20
