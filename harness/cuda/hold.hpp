#pragma once

#include <cuda_runtime_api.h>

namespace fftarena::cuda {

/// Queues a one-thread kernel that spins for a while.
void launch_hold(double seconds, cudaStream_t stream);

}  // namespace fftarena::cuda
