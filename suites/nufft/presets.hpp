#pragma once

#include <fftarena/suite.hpp>

namespace fftarena::nufft {

std::vector<PresetEntry> preset_entries(const std::string& name);

}  // namespace fftarena::nufft
