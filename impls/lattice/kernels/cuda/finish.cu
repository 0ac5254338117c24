#include <cstring>

#include <fftarena/runtime/reduce.hpp>

#include "impls/lattice/kernels/cuda/plan.hpp"
#include "impls/lattice/kernels/finishing.hpp"

namespace fftarena::kernels::lattice {
namespace {

/// A double as an integer that sorts in the same order, for atomicMax. 0 is below every number.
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

/// `keys` gets the maximum of -s and the maximum of s.
template <class Real>
__global__ void extremes_kernel(Finishing<Real> finishing, Key* keys) {
  using Pair = Array<Real, 2>;
  const auto combine = [](const Pair& a, const Pair& b) {
    return Pair{{a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]}};
  };
  const Real* field = finishing.field;
  Pair maxima{{-field[0], field[0]}};
  for (Size i = item_number(); i < volume(finishing.n); i += item_stride()) {
    maxima = combine(maxima, {{-field[i], field[i]}});
  }
  reduce_block(maxima, combine, [&](const Pair& pair) {
    atomicMax(keys, key_of(pair[0]));
    atomicMax(keys + 1, key_of(pair[1]));
  });
}

template <class Real>
__global__ void finish_kernel(Finishing<Real> finishing, Key* keys) {
  if (item_number() < volume(finishing.n)) {
    finishing.finish(node_at(item_number(), finishing.n), static_cast<Real>(-value_of(keys[0])),
                     static_cast<Real>(value_of(keys[1])));
  }
}

}  // namespace

void CudaPlan::finish(const void* field, const fftarena_lattice_finishing& request) {
  cudaStream_t stream = context().stream();
  cuda::fill_with_zeros(extremes_.data(), extremes_.bytes(), stream);
  with_real_type(problem().precision, [&]<class Real>(Real) {
    const Finishing<Real> finishing(problem(), field, request);
    const Size count = problem().fine_count();
    launch(extremes_kernel<Real>, threads_for_all(count), stream, finishing, extremes_.data<Key>());
    launch(finish_kernel<Real>, thread_for_each(count), stream, finishing, extremes_.data<Key>());
  });
}

}  // namespace fftarena::kernels::lattice
