#include "impls/fk20/common/device/kernel.hpp"
#include "impls/fk20/common/jobs/blob_jobs.hpp"
#include "impls/fk20/common/jobs/scalar_jobs.hpp"

namespace fftarena::fk20 {

template void launch(const ScalarButterflyJob&, cudaStream_t);
template void launch(const ScaleJob&, cudaStream_t);
template void launch(const CirculantJob&, cudaStream_t);
template void launch(const ReadBlobsJob&, cudaStream_t);
template void launch(const WriteCellsJob&, cudaStream_t);
template void launch(const WriteProofsJob&, cudaStream_t);

}  // namespace fftarena::fk20
