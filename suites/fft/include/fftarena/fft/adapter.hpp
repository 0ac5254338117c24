#pragma once

#include <memory>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// Gives batches, strides, offsets and in-place transforms to a variant that has none of them.
/// `simple` only ever gets one transform, out of place, on contiguous and aligned arrays. Any other
/// problem goes through copies, and its record is `adapted`: it is judged, and its time has no
/// rank.
///
///     registry.add(fft::adapt(std::make_shared<Mine>()));
std::shared_ptr<Variant> adapt(std::shared_ptr<const Variant> simple);

}  // namespace fftarena::fft
