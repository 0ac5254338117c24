#pragma once

#include <fftarena/suite.hpp>

namespace fftarena::fft {

/// The cases of a text such as `ocf1..4096,only=primes` or `random,count=50`; empty for a single
/// case. Throws UsageError, but leaves the cases themselves to be checked.
std::optional<Sweep> parse_sweep(const std::string& text);

}  // namespace fftarena::fft
