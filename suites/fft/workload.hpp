#pragma once

#include <memory>
#include <optional>

#include <fftarena/suite.hpp>

#include "suites/fft/check.hpp"

namespace fftarena::fft {

/// The arrays, and the references for the main input and the second.
Size host_bytes_needed(const Problem& problem, Method method);

/// `array`, if there is one, is the main input.
std::unique_ptr<Workload> make_workload(Scenario scenario, Method method, std::uint64_t seed,
                                        std::optional<NpyArray> array);

}  // namespace fftarena::fft
