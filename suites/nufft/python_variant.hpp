#pragma once

#include <fftarena/python.hpp>

namespace fftarena::nufft {

/// Its other side is python/fftarena/suites/nufft.py.
std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code);

}  // namespace fftarena::nufft
