#include "reference/fk20/pairings.hpp"

#include <algorithm>
#include <functional>
#include <random>

namespace fftarena::reference::fk20 {
namespace {

using Points = std::span<const blst_p1_affine>;

Scalars random_weights(Index count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Scalars weights(count);
  for (Scalar& weight : weights) {
    Scalar::Bytes bytes;
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
    weight = Scalar::from_big_endian(bytes);
  }
  return weights;
}

blst_fp12 miller_loop(const blst_p1& p, const blst_p2_affine& q) {
  if (blst_p1_is_inf(&p) || blst_p2_affine_is_inf(&q)) {
    return *blst_fp12_one();
  }
  blst_p1_affine affine;
  blst_p1_to_affine(&affine, &p);
  blst_fp12 result;
  blst_miller_loop(&result, &q, &affine);
  return result;
}

/// Whether e(a, b) = e(c, d).
bool pairings_equal(const blst_p1& a, const blst_p2_affine& b, const blst_p1& c,
                    const blst_p2_affine& d) {
  const blst_fp12 left = miller_loop(a, b);
  const blst_fp12 right = miller_loop(c, d);
  return blst_fp12_finalverify(&left, &right);
}

/// By bisection. `hold(begin, weights)` checks the claims from `begin` on, one for each weight.
std::optional<Index> first_false(Index count, std::uint64_t seed,
                                 const std::function<bool(Index, std::span<const Scalar>)>& hold) {
  const Scalars weights = random_weights(count, seed);
  if (hold(0, weights)) {
    return std::nullopt;
  }
  Index begin = 0;
  while (count > 1) {
    const Index half = count / 2;
    const bool held = hold(begin, std::span(weights).first(half));
    begin += held ? half : 0;
    count = held ? count - half : half;
  }
  return begin;
}

}  // namespace

std::optional<Index> first_stray_g1(const Powers& powers, std::uint64_t seed) {
  const auto found = first_false(std::ssize(powers.g1) - 1, seed, [&](Index begin, auto weights) {
    const auto sum_from = [&](Index first) {
      return combine(Points(powers.g1).subspan(first, weights.size()), weights);
    };
    return pairings_equal(sum_from(begin + 1), powers.g2[0], sum_from(begin), powers.g2[1]);
  });
  return found ? std::optional(*found + 1) : std::nullopt;
}

std::optional<Index> first_stray_g2(const Powers& powers, std::uint64_t seed) {
  const auto count = static_cast<Index>(std::min(powers.g1.size(), powers.g2.size()));
  return first_false(count, seed, [&](Index begin, auto weights) {
    blst_p2 sum{};
    for (Index i = 0; i < std::ssize(weights); ++i) {
      blst_p2 term;
      blst_p2_from_affine(&term, &powers.g2[begin + i]);
      blst_p2_mult(&term, &term, weights[i].little_endian().data(), 255);
      blst_p2_add_or_double(&sum, &sum, &term);
    }
    blst_p2_affine affine;
    blst_p2_to_affine(&affine, &sum);
    blst_p1 one;
    blst_p1_from_affine(&one, powers.g1.data());
    return pairings_equal(combine(Points(powers.g1).subspan(begin, weights.size()), weights),
                          powers.g2[0], one, affine);
  });
}

bool has_secret_in(const Powers& powers, const Cosets& cosets) {
  blst_p1 one;
  blst_p1 power;
  blst_p1_from_affine(&one, powers.g1.data());
  blst_p1_from_affine(&power, &powers.g1[cosets.cell]);
  return std::ranges::any_of(cosets.dft.points, [&](const Scalar& a) {
    blst_p1 multiple;
    blst_p1_mult(&multiple, &one, a.little_endian().data(), 255);
    return blst_p1_is_equal(&multiple, &power);
  });
}

// A proof is right if tau^cell proof = a proof + [f(tau) - R(tau)], R being the remainder of f.
// Coefficient i of R is the sum over m of a^m f[m cell + i].
std::optional<Index> first_wrong_proof(const Powers& powers, const Cosets& cosets,
                                       const std::vector<Scalars>& polynomials, Points proofs,
                                       std::uint64_t seed) {
  const Index length = std::ssize(polynomials[0]);
  return first_false(std::ssize(proofs), seed, [&](Index begin, auto weights) {
    const Index end = begin + std::ssize(weights);
    Scalars weights_times_a(weights.size());
    Scalars differences(length);
    for (Index row = begin / cosets.count; row * cosets.count < end; ++row) {
      Scalars own(cosets.count);
      for (Index c = 0; c < cosets.count; ++c) {
        if (const Index j = row * cosets.count + c; j >= begin && j < end) {
          own[c] = weights[j - begin];
          weights_times_a[j - begin] = own[c] * cosets.dft.points[c];
        }
      }
      const Scalars moments = cosets.dft(own);
      for (Index i = 0; i < length; ++i) {
        const Scalar& f = polynomials[row][i];
        differences[i] = differences[i] + moments[0] * f;
        differences[i % cosets.cell] = differences[i % cosets.cell] - moments[i / cosets.cell] * f;
      }
    }
    const Points some = proofs.subspan(begin, weights.size());
    const blst_p1 committed = combine(Points(powers.g1).first(length), differences);
    blst_p1 right = combine(some, weights_times_a);
    blst_p1_add_or_double(&right, &right, &committed);
    return pairings_equal(combine(some, weights), powers.g2[cosets.cell], right, powers.g2[0]);
  });
}

// A claim holds if tau^64 proof = a proof + commitment - [I(tau)], I being the cell's interpolant.
std::optional<Index> first_false_claim(const Powers& powers, std::span<const Claim> claims,
                                       std::uint64_t seed) {
  const BlobCode code;
  constexpr Index cell = 64;
  return first_false(std::ssize(claims), seed, [&](Index begin, auto weights) {
    std::vector<blst_p1_affine> proofs;
    std::vector<blst_p1_affine> points(powers.g1.begin(), powers.g1.begin() + cell);
    Scalars factors(cell);
    for (Index k = 0; k < std::ssize(weights); ++k) {
      const Claim& claim = claims[begin + k];
      const Scalars interpolant = code.interpolant(claim.cell);
      for (Index j = 0; j < cell; ++j) {
        factors[j] = factors[j] - weights[k] * interpolant[j];
      }
      proofs.push_back(claim.proof);
      points.insert(points.end(), {claim.proof, claim.commitment});
      factors.insert(factors.end(), {weights[k] * code.coset(claim.cell.index), weights[k]});
    }
    return pairings_equal(combine(proofs, weights), powers.g2[cell], combine(points, factors),
                          powers.g2[0]);
  });
}

}  // namespace fftarena::reference::fk20
