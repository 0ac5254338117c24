#pragma once

#include <fftarena/python.hpp>

namespace fftarena::fk20 {

/// Its other side is python/fftarena/suites/fk20.py.
std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code);

}  // namespace fftarena::fk20
