#pragma once

#include <memory>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

std::shared_ptr<Variant> make_fftw();
std::shared_ptr<Variant> make_decomposed_cpu();

std::shared_ptr<Variant> make_cufft();
std::shared_ptr<Variant> make_decomposed_baseline();
std::shared_ptr<Variant> make_decomposed();
/// On the back end of this name.
std::shared_ptr<Variant> make_fused(std::string name, std::string device);

}  // namespace fftarena::fft
