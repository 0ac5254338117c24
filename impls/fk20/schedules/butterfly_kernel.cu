#include "impls/fk20/common/device/kernel.hpp"
#include "impls/fk20/schedules/butterflies.hpp"

namespace fftarena::fk20 {

template void launch(const ButterflyJob&, cudaStream_t);

}  // namespace fftarena::fk20
