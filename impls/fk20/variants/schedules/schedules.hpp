#pragma once

#include <fftarena/fk20/variant.hpp>

namespace fftarena::fk20 {

/// `streams`, `graph` and `levels`, which launch the same butterfly kernel in different ways.
std::vector<std::shared_ptr<Variant>> schedule_variants();

}  // namespace fftarena::fk20
