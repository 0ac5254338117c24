#pragma once

#include <memory>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

std::shared_ptr<Variant> make_fftw();
std::shared_ptr<Variant> make_decomposed_cpu();

std::shared_ptr<Variant> make_cufft();
std::shared_ptr<Variant> make_decomposed_baseline();
std::shared_ptr<Variant> make_decomposed();

}  // namespace fftarena::fft
