#pragma once

#include <fftarena/python.hpp>

namespace fftarena::fft {

/// Its other side is python/fftarena/suites/fft.py.
std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code);

}  // namespace fftarena::fft
