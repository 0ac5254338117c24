#pragma once

#include <fftarena/suite.hpp>

#include "suites/fk20/scenario.hpp"

namespace fftarena::fk20 {

std::unique_ptr<Workload> make_workload(Scenario scenario, std::uint64_t seed);

}  // namespace fftarena::fk20
