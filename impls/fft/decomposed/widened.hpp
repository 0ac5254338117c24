#pragma once

#include <functional>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft::decomposed {

/// The problem outlives the plan.
using MakePlan = std::function<std::unique_ptr<Plan>(const Problem&, const Buffers&)>;

/// `make`'s own plan. Where that cannot hold a real transform's last axis whole, the host turns the
/// problem into a complex one and back, in arrays that are pinned for `device` if there is one.
std::unique_ptr<Plan> plan_or_widen(const Problem& problem, const Buffers& buffers, Device* device,
                                    const MakePlan& make);

}  // namespace fftarena::fft::decomposed
