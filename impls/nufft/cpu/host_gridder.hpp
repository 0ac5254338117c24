#pragma once

#include "impls/nufft/common/bins.hpp"

namespace fftarena::nufft {

struct HostTuning {
  Bins bins;
  int most_in_piece;
  int threads;
};

std::unique_ptr<Gridder> make_host_gridder(const Gridding& gridding, const HostTuning& tuning);

}  // namespace fftarena::nufft
