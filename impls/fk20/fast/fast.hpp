#pragma once

#include <fftarena/fk20/variant.hpp>

namespace fftarena::fk20 {

std::shared_ptr<Variant> fast_variant();

}  // namespace fftarena::fk20
