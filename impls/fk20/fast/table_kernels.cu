#include "impls/fk20/common/device/kernel.hpp"
#include "impls/fk20/common/jobs/table_jobs.hpp"

namespace fftarena::fk20 {

template void launch(const FirstEntryJob&, cudaStream_t);
template void launch(const GrowTablesJob&, cudaStream_t);
template void launch(const WindowSumJob&, cudaStream_t);
template void launch(const JoinWindowsJob&, cudaStream_t);

}  // namespace fftarena::fk20
