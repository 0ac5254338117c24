#pragma once

#include <fftarena/cuda.hpp>

#include "impls/fk20/common/rows.hpp"

namespace fftarena::fk20 {

/// Starts a kernel with a thread for each of a job's items. The .cu files instantiate it, with
/// kernel.hpp.
template <class Work>
void launch(const Work& job, cudaStream_t stream);

/// Gives each task whole warps, unless rows are so few and tasks so many that idle lanes would cost
/// more than divergence does. Different scalars in a warp take about 3 times as long.
inline Tasks device_tasks(Size count, Size rows) {
  constexpr Size warp = 32;
  // An H100 has 528 schedulers.
  const bool packs = 3 * rows < warp && count > 3 * 528;
  return {count, rows, packs ? rows : round_up(rows, warp)};
}

/// The rate of a kernel that does nothing but our product, at its best of several readings.
Numbers device_ceilings(Device& device);

}  // namespace fftarena::fk20
