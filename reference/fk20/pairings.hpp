#pragma once

// Checks for a setup whose secret tau is unknown. Each is one pairing equation on a random linear
// combination, which a wrong point passes with a chance of about 1/r.

#include <optional>

#include "reference/fk20/answers.hpp"
#include "reference/fk20/points.hpp"

namespace fftarena::reference::fk20 {

/// [tau^i] in both groups, from i = 0. All are in their subgroups.
struct Powers {
  std::vector<blst_p1_affine> g1;
  std::vector<blst_p2_affine> g2;
};

/// The first point that is not the one before it times tau. Both groups need two points.
std::optional<Index> first_stray_g1(const Powers& powers, std::uint64_t seed);
/// The first G2 power that disagrees with the G1 power of its index. Those of G1 must be right.
std::optional<Index> first_stray_g2(const Powers& powers, std::uint64_t seed);

/// Whether tau lies in one of the cosets. Any point would then pass for that coset's proof.
bool has_secret_in(const Powers& powers, const Cosets& cosets);

/// `proofs` are in the subgroup, with those of each polynomial together and in the cosets' order.
std::optional<Index> first_wrong_proof(const Powers& powers, const Cosets& cosets,
                                       const std::vector<Scalars>& polynomials,
                                       std::span<const blst_p1_affine> proofs, std::uint64_t seed);

/// That a cell belongs to the blob with this commitment. Both points are in the subgroup.
struct Claim {
  Cell cell;
  blst_p1_affine commitment{};
  blst_p1_affine proof{};
};

std::optional<Index> first_false_claim(const Powers& powers, std::span<const Claim> claims,
                                       std::uint64_t seed);

}  // namespace fftarena::reference::fk20
