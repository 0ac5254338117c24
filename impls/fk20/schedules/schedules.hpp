#pragma once

#include <fftarena/fk20/variant.hpp>

namespace fftarena::fk20 {

/// `streams`, `graph` and `levels`, which start one kernel on the same butterflies.
std::vector<std::shared_ptr<Variant>> schedule_variants();

}  // namespace fftarena::fk20
