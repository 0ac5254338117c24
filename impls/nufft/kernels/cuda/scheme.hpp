#pragma once

#include <fftarena/runtime/cuda.hpp>

#include "impls/nufft/kernels/cuda/points.hpp"

namespace fftarena::kernels::nufft {

/// The replicas of all crowded bins, one after another. Each is a small grid the size of a tile.
struct Replicas {
  /// The shape of one replica. Only `length` is used.
  Bins axes{};
  /// They are zeros before and after a spreading.
  void* cells = nullptr;

  [[nodiscard]] FFTARENA_HOST_DEVICE Size reals_in_each() const {
    return Size{2} * axes[0].length * axes[1].length * axes[2].length;
  }
  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Real* reals(int replica) const {
    return static_cast<Real*>(cells) + replica * reals_in_each();
  }
};

/// What every kernel that spreads or interpolates is passed. Before spreading, the grid is zeros.
struct GriddingArgs {
  Points points;
  const void* from;
  void* to;
  Replicas replicas;
  /// The members of a batch, and the complex values from one to the next in `from` and in `to`.
  int members;
  Size input_stride;
  Size output_stride;

  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE const Complex<Real>* input(int member = 0) const {
    return static_cast<const Complex<Real>*>(from) + member * input_stride;
  }
  template <class Real>
  [[nodiscard]] FFTARENA_HOST_DEVICE Complex<Real>* output(int member = 0) const {
    return static_cast<Complex<Real>*>(to) + member * output_stride;
  }
};

/// How an algorithm does one gridding: the order that it needs the points in, and its launch.
struct Scheme {
  Sorting sorting;
  /// For each block.
  Size shared_bytes = 0;
  std::function<void(const GriddingArgs&, cudaStream_t)> launch;
  /// The shape of a replica, if the sorting lets bins be crowded.
  Bins replica_axes{};

  [[nodiscard]] Size replica_bytes(const Gridding& gridding) const {
    return Replicas{replica_axes}.reals_in_each() * gridding.real_bytes();
  }
};

/// For one block, on the current device.
inline Size max_shared_bytes() {
  return cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

}  // namespace fftarena::kernels::nufft
