#pragma once

// For the variants that share inner parts of the kernels.

#include <fftarena/fft/problem.hpp>

#include "impls/fft/kernels/transform.hpp"

namespace fftarena::fft {

inline kernels::fft::Transform transform_of(const Problem& problem) {
  return {problem.axes,
          problem.batch,
          problem.precision,
          problem.sign(),
          problem.domain == Domain::real,
          problem.in_place};
}

}  // namespace fftarena::fft
