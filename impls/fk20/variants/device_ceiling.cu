#include <fftarena/cuda.hpp>
#include <fftarena/fk20/variant.hpp>
#include <fftarena/memory.hpp>

#include "impls/fk20/kernels/device/cuda_items.hpp"
#include "impls/fk20/variants/ceilings.hpp"

namespace fftarena::fk20 {
namespace {

using namespace kernels::fk20;

struct ProductChainKernel {
  static constexpr int rounds = 256;

  Limb* results;
  Size count;

  [[nodiscard]] Size items() const { return count; }

  __device__ void operator()(Size item) const {
    Fp a = Fp::of({{static_cast<Limb>(item) + 2}});
    Fp b = beta();
    FFTARENA_LOOP
    for (int i = 0; i < rounds; i += 2) {
      a = {Narrow<ModulusP>::multiply(a.limbs, b.limbs)};
      b = {Narrow<ModulusP>::multiply(b.limbs, a.limbs)};
    }
    results[item] = b.limbs[0];
  }
};

}  // namespace

Numbers device_ceilings(Device& device) {
  constexpr Size threads = Size{1} << 20;
  const DeviceMemory results(device, threads * Size{sizeof(Limb)});
  double min_seconds = HUGE_VAL;
  for (int reading = 0; reading < 7; ++reading) {
    device.start_clock();
    launch_items(ProductChainKernel{reinterpret_cast<Limb*>(results.data()), threads},
                 cuda::stream_of(device));
    min_seconds = std::min(min_seconds, device.stop_clock());
  }
  return {{product_ceiling, threads * (ProductChainKernel::rounds + 1) / min_seconds}};
}

}  // namespace fftarena::fk20
