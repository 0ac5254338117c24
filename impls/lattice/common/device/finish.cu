#include <cstring>

#include <fftarena/reduce.hpp>

#include "impls/lattice/common/device/steps.hpp"
#include "impls/lattice/common/finishing.hpp"

namespace fftarena::lattice {
namespace {

/// Keys are in the order of the numbers that they stand for, and 0 is below them all.
using Key = unsigned long long;
constexpr Key sign_bit = Key{1} << 63;

__device__ Key key_of(double value) {
  Key bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits < sign_bit ? bits | sign_bit : ~bits;
}

__device__ double value_of(Key key) {
  const Key bits = key < sign_bit ? ~key : key ^ sign_bit;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class Real>
struct Finish {
  Finishing<Real> finishing;
  /// Of the greatest -s and the greatest s.
  Key* keys;
};

template <class Real>
__global__ void extremes_kernel(Finish<Real> job) {
  using Pair = Array<Real, 2>;
  const auto combine = [](const Pair& a, const Pair& b) {
    return Pair{{a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]}};
  };
  const Real* field = job.finishing.field();
  Pair greatest{{-field[0], field[0]}};
  for (Size i = item_number(); i < volume(job.finishing.n); i += item_stride()) {
    greatest = combine(greatest, {{-field[i], field[i]}});
  }
  reduce_block(greatest, combine, [&](const Pair& pair) {
    atomicMax(job.keys, key_of(pair[0]));
    atomicMax(job.keys + 1, key_of(pair[1]));
  });
}

template <class Real>
__global__ void finish_kernel(Finish<Real> job) {
  if (item_number() < volume(job.finishing.n)) {
    job.finishing.finish(node_at(item_number(), job.finishing.n),
                         static_cast<Real>(-value_of(job.keys[0])),
                         static_cast<Real>(value_of(job.keys[1])));
  }
}

}  // namespace

void finish_on_device(const Problem& problem, const Buffers& buffers, const DeviceMemory& extremes,
                      Device& device) {
  cudaStream_t stream = cuda::stream_of(device);
  cuda::fill_with_zeros(extremes.data(), extremes_bytes, stream);
  with_real_type(problem.precision, [&]<class Real>(Real) {
    const Finish<Real> job{{problem, buffers}, reinterpret_cast<Key*>(extremes.data())};
    launch(extremes_kernel<Real>, threads_for_all(problem.fine_count()), stream, job);
    launch(finish_kernel<Real>, thread_for_each(problem.fine_count()), stream, job);
  });
}

}  // namespace fftarena::lattice
