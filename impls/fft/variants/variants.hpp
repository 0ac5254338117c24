#pragma once

#include <memory>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

std::shared_ptr<Variant> make_fftw();
std::shared_ptr<Variant> make_decomposed_cpu();

std::shared_ptr<Variant> make_cufft();
std::shared_ptr<Variant> make_decomposed_baseline();
/// Their names begin with `prefix`, and they run on the harness's device of that name.
std::shared_ptr<Variant> make_decomposed(const std::string& prefix, const std::string& device);
std::shared_ptr<Variant> make_fused(const std::string& prefix, const std::string& device);

}  // namespace fftarena::fft
