#pragma once

#include "impls/fft/kernels/decomposed/host_arrays.hpp"
#include "impls/fft/kernels/plan.hpp"

namespace fftarena::kernels::fft::decomposed {

/// The device memory that a plan may take now.
Size device_budget(const Request& request);

bool is_capturing(const Context& context);

/// Throws Unsupported if no schedule fits the budget.
std::unique_ptr<Plan> make_pipeline(const Request& request, Context& context,
                                    const AllocateOnHost& allocate);

}  // namespace fftarena::kernels::fft::decomposed
