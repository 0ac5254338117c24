#include <fftarena/kernel.hpp>

#include "impls/lattice/common/chains.hpp"
#include "impls/lattice/common/device/steps.hpp"

namespace fftarena::lattice {
namespace {

constexpr int rounds = 256;

template <class Real>
struct Chains {
  Real factor;
  Real* results;
};

template <class Real>
__global__ void chains_kernel(Chains<Real> chains) {
  chains.results[item_number()] = run_chains(chains.factor, rounds);
}

template <class Real>
double multiply_add_rate(Device& device) {
  // Fewer on a device too small to be a GPU.
  const Size threads = std::min(Size{1} << 22, device.free_bytes() / mebibyte * usual_block);
  const DeviceMemory results(device, threads * Size{sizeof(Real)});
  double least = HUGE_VAL;
  for (int reading = 0; reading < 7; ++reading) {
    device.start_clock();
    launch(chains_kernel<Real>, thread_for_each(threads), cuda::stream_of(device),
           {0.5, reinterpret_cast<Real*>(results.data())});
    least = std::min(least, device.stop_clock());
  }
  return static_cast<double>(threads) * rounds * chain_count / least;
}

}  // namespace

Numbers device_ceilings(Device& device) {
  return {{multiply_add_ceiling(Precision::f32), multiply_add_rate<float>(device)},
          {multiply_add_ceiling(Precision::f64), multiply_add_rate<double>(device)}};
}

}  // namespace fftarena::lattice
