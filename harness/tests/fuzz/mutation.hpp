#pragma once

#include <random>
#include <string>

#include "harness/tests/fuzz/target.hpp"

namespace fftarena::fuzz {

/// One change, mostly of a whole word: for a value at the edge of some type, or for a word of a
/// seed. Changes of bytes seldom find those.
std::string mutated(std::string input, const Texts& seeds, std::mt19937& random);

}  // namespace fftarena::fuzz
