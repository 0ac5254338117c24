#pragma once

#include "reference/fk20/scalar.hpp"

namespace fftarena::reference::fk20 {

/// Ethereum's encodings, which are unique for each point.
using G1Bytes = std::array<std::uint8_t, 48>;
using G2Bytes = std::array<std::uint8_t, 96>;

/// k times the generator. The result's z is seldom 1.
blst_p1 times_generator(const Scalar& k);
blst_p2 times_g2_generator(const Scalar& k);

/// The same point, with its z multiplied by a factor that is not zero.
blst_p1 rescaled(blst_p1 point, std::uint64_t factor);

G1Bytes compress(const blst_p1& point);
G2Bytes compress(const blst_p2& point);

/// These return what is wrong, such as "is not on the curve", or null. The first two also check
/// that the point is in the subgroup.
const char* decompress(const G1Bytes& bytes, blst_p1_affine& point);
const char* decompress(const G2Bytes& bytes, blst_p2_affine& point);
const char* coordinate_fault(const blst_p1& point);

/// The sum of the points times their weights, on all threads.
blst_p1 combine(std::span<const blst_p1_affine> points, std::span<const Scalar> weights);

}  // namespace fftarena::reference::fk20
