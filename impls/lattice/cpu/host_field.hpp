#pragma once

#include <span>

#include <fftarena/lattice/variant.hpp>

namespace fftarena::lattice {

/// From the phases to the field, with `real_weights`.
void sum_on_host(const Problem& problem, std::span<const double> weights, const Buffers& buffers);

void finish_on_host(const Problem& problem, const Buffers& buffers);

}  // namespace fftarena::lattice
