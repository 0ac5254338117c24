#pragma once

#include <fftarena/variant.hpp>

#include "harness/tests/fuzz/target.hpp"

namespace fftarena::fuzz {

/// An input is a case or a sweep. The seeds are the suite's presets, and `more_seeds`.
Target case_target(const std::string& suite, const Texts& more_seeds);

/// An input is a case, and then a part for each of the suite's inputs, in their order. A part is
/// empty, or an array as in `<f8 C 2,3 0.5 -1`: its type, order, shape, and values, which repeat
/// until it is full. The reference is computed too, if the case needs `small_bytes` at most.
/// Where the suite declines cases that its reference cannot do, `taker` is a variant to ask with.
Target array_target(const std::string& suite, Size small_bytes, const std::vector<Texts>& seeds,
                    const VariantBase* taker = nullptr);

}  // namespace fftarena::fuzz
