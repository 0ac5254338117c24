#include <fftarena/kernel.hpp>
#include <fftarena/memory.hpp>

#include "impls/lattice/variants/ceilings/ceilings.hpp"
#include "impls/lattice/variants/ceilings/chains.hpp"

namespace fftarena::lattice {
namespace {

constexpr int rounds = 256;

template <class Real>
__global__ void chains_kernel(Real factor, Real* results) {
  results[item_number()] = run_chains(factor, rounds);
}

template <class Real>
double multiply_add_rate(Device& device) {
  // The emulated device of the tests has little memory, and so gets fewer threads.
  const Size threads = std::min(Size{1} << 22, device.free_bytes() / mebibyte * usual_block);
  const DeviceMemory results(device, threads * Size{sizeof(Real)});
  double best = HUGE_VAL;
  for (int reading = 0; reading < 7; ++reading) {
    device.start_clock();
    launch(chains_kernel<Real>, thread_for_each(threads), cuda::stream_of(device), Real{0.5},
           reinterpret_cast<Real*>(results.data()));
    best = std::min(best, device.stop_clock());
  }
  return static_cast<double>(threads) * rounds * chain_count / best;
}

}  // namespace

Numbers device_ceilings(Device* device) {
  return {{multiply_add_ceiling(Precision::f32), multiply_add_rate<float>(*device)},
          {multiply_add_ceiling(Precision::f64), multiply_add_rate<double>(*device)}};
}

}  // namespace fftarena::lattice
