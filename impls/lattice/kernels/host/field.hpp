#pragma once

#include "impls/lattice/kernels/plan.hpp"

namespace fftarena::kernels::lattice {

/// Computes the field from the phases and the result of `cell_weights`.
void sum_on_host(const Problem& problem, std::span<const double> weights, const Arrays& arrays);

void finish_on_host(const Problem& problem, const void* field,
                    const fftarena_lattice_finishing& request);

}  // namespace fftarena::kernels::lattice
