#pragma once

// The fft suite's problems and plans, on the kernel library's C interface.

#include <fftarena/kernels/fft.h>
#include <fftarena/fft/variant.hpp>

#include "impls/adapter/library_plan.hpp"

namespace fftarena::fft {

/// Executes the plan that `create` makes. Its records have at least the `phases` that are given. If
/// none is, they have none.
std::unique_ptr<Plan> wrap_library_plan(const Buffers& buffers, const VariantContext& context,
                                        const adapter::LibraryPlan::Create& create, Numbers phases);

/// The settings `chunk` and `keep` of the decomposed FFT, and their values.
std::vector<Setting> chunk_settings();
fftarena_fft_tuning chunk_tuning(const Settings& settings);

}  // namespace fftarena::fft
