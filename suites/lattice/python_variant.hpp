#pragma once

#include <fftarena/python.hpp>

namespace fftarena::lattice {

/// Its other side is python/fftarena/suites/lattice.py.
std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code);

}  // namespace fftarena::lattice
