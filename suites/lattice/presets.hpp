#pragma once

#include <fftarena/suite.hpp>

namespace fftarena::lattice {

std::vector<PresetEntry> preset_entries(const std::string& name);

}  // namespace fftarena::lattice
