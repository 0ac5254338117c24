#pragma once

#include <fftarena/suite.hpp>

namespace fftarena::fk20 {

/// `name` is quick, ci, headline or full.
std::vector<PresetEntry> preset_entries(const std::string& name);

}  // namespace fftarena::fk20
