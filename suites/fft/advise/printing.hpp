#pragma once

#include "suites/fft/advise/advice.hpp"

namespace fftarena::fft {

/// Each takes the trials of every precision.
std::string advice_text(const std::vector<Trials>& all);
std::string advice_json(const std::vector<Trials>& all);

}  // namespace fftarena::fft
