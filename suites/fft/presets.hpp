#pragma once

#include <fftarena/suite.hpp>

namespace fftarena::fft {

std::vector<PresetEntry> preset_entries(const std::string& name);

}  // namespace fftarena::fft
