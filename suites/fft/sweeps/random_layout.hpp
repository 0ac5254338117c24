#pragma once

#include <cstdint>
#include <string>

namespace fftarena::fft {

/// A small, valid case of any kind, some with gaps, transposes or an offset. It depends on these
/// two numbers alone, on every machine: baselines hold cases that came from here.
std::string random_layout(std::uint64_t seed, std::uint64_t index);

}  // namespace fftarena::fft
