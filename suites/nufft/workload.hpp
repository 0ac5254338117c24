#pragma once

#include <fftarena/suite.hpp>

#include "suites/nufft/files.hpp"

namespace fftarena::nufft {

std::unique_ptr<Workload> make_workload(Scenario scenario, Files files, std::uint64_t seed);

}  // namespace fftarena::nufft
