#pragma once

#include <fftarena/suite.hpp>

#include "suites/fk20/scenario.hpp"

namespace fftarena::fk20 {

/// The second is for `verify`, and the first for the other operations.
std::unique_ptr<Workload> make_proving_workload(Scenario scenario, std::uint64_t seed);
std::unique_ptr<Workload> make_verifying_workload(Scenario scenario, std::uint64_t seed);

}  // namespace fftarena::fk20
