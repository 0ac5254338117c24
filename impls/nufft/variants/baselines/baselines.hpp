#pragma once

#include "impls/nufft/kernels/cuda/scheme.hpp"

namespace fftarena::kernels::nufft {

struct SchemeRequest {
  const Gridding& gridding;
  const Tuning& tuning;
  bool uses_horner;
};

Scheme nupts_driven_scheme(const SchemeRequest& request);
Scheme subprob_scheme(const SchemeRequest& request);
Scheme paul_scheme(const SchemeRequest& request);
Scheme block_gather_scheme(const SchemeRequest& request);
Scheme output_driven_scheme(const SchemeRequest& request);

/// The side of a bin in block gather, which has a thread for each cell and at most 1024 in a block.
inline constexpr int max_gather_side = 10;

}  // namespace fftarena::kernels::nufft
