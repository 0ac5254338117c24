#pragma once

#include "impls/fft/kernels/decomposed/host_arrays.hpp"
#include "impls/fft/kernels/plan.hpp"

namespace fftarena::kernels::fft::decomposed {

using MakePlan = std::function<std::unique_ptr<Plan>(const Request&)>;

/// The plan that `make` gives. If the budget cannot hold a real transform's last axis whole, the
/// plan instead has the host copy the data into a complex transform, and the result out of it.
std::unique_ptr<Plan> plan_or_widen(const Request& request, Context& context,
                                    const AllocateOnHost& allocate, const MakePlan& make);

}  // namespace fftarena::kernels::fft::decomposed
