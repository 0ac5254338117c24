#pragma once

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// FFTW's plan for a problem's lengths, strides, domain, direction and precision. `flags` are
/// FFTW's. It learns nothing from earlier plans, so its time and its choices are its own. Throws
/// Unsupported where FFTW has none.
std::unique_ptr<Plan> make_fftw_plan(const Problem& problem, const Buffers& buffers, unsigned flags,
                                     int threads);

/// FFTW uses the threads that it is given even where they cost more than they save.
int worthwhile_threads(const Problem& problem, int available);

Strings fftw_libraries();

}  // namespace fftarena::fft
