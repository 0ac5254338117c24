#pragma once

#include <fftarena/suite.hpp>

#include "suites/lattice/files.hpp"

namespace fftarena::lattice {

/// Whether the option `formats` names it.
inline bool has_format(const SuiteContext& context, const char* format) {
  return context.options.text("formats").find(format) != std::string::npos;
}

std::unique_ptr<Workload> make_workload(const Scenario& scenario, Files files,
                                        const SuiteContext& context);

}  // namespace fftarena::lattice
