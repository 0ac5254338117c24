#pragma once

#include <fftarena/suite.hpp>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

std::unique_ptr<Workload> make_workload(const Scenario& scenario, Files files,
                                        const SuiteContext& context);

}  // namespace fftarena::lattice
