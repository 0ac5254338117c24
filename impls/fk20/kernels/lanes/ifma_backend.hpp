#pragma once

// The host's kernels on AVX-512 IFMA. They may run only where `has_ifma()`.

#include "impls/fk20/kernels/fixed_sums.hpp"

namespace fftarena::kernels::fk20 {

bool has_ifma();

std::unique_ptr<Launcher> make_ifma_launcher(Context& context);
std::unique_ptr<FixedSums> make_ifma_sums(Launcher& launcher, const Problem& problem,
                                          const Windows& windows, const Jacobian* points);

}  // namespace fftarena::kernels::fk20
