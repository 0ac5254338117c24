#include <fftarena/fk20/variant.hpp>
#include <fftarena/memory.hpp>

#include "impls/fk20/common/device/kernel.hpp"

namespace fftarena::fk20 {
namespace {

struct ProductChainJob {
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
  double least = HUGE_VAL;
  for (int reading = 0; reading < 7; ++reading) {
    device.start_clock();
    launch(ProductChainJob{reinterpret_cast<Limb*>(results.data()), threads},
           cuda::stream_of(device));
    least = std::min(least, device.stop_clock());
  }
  return {{product_ceiling, threads * (ProductChainJob::rounds + 1) / least}};
}

}  // namespace fftarena::fk20
