#pragma once

// How large a problem's inputs may be. f16 spans only 2^-14 to 2^16, so its inputs are scaled to
// the problem. All factors are powers of two.

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// The least magnitude at which underflow costs no digits.
double smallest_safe_value(Precision precision);

/// The largest magnitude of generated noise.
double noise_amplitude(const Problem& problem);

/// What that noise is multiplied by for the hard inputs at the two ends of the range.
double large_factor(const Problem& problem);
double small_factor(const Problem& problem);

/// The amplitude of a wave that fits the transform, and so adds up in one output.
double wave_amplitude(const Problem& problem);

/// Why no input keeps both the sums and the answer within the precision's range.
Refusal range_refusal(const Problem& problem);

}  // namespace fftarena::fft
