#include "suites/fk20/setup.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

template <class Bytes>
std::vector<std::uint8_t> joined(const std::vector<Bytes>& points) {
  std::vector<std::uint8_t> bytes;
  for (const Bytes& point : points) {
    bytes.insert(bytes.end(), point.begin(), point.end());
  }
  return bytes;
}

Point to_point(const blst_p1_affine& affine) {
  blst_p1 point;
  blst_p1_from_affine(&point, &affine);
  return std::bit_cast<Point>(point);
}

/// The compressed multiples of a group's generator.
template <class Multiply>
std::vector<std::uint8_t> block_of(const Scalars& logarithms, const Multiply& multiply) {
  std::vector<decltype(compress(multiply(0)))> points(logarithms.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = compress(multiply(logarithms[i]));
  }
  return joined(points);
}

template <class Bytes, class Affine>
std::vector<Affine> checked_points(const PointList& list) {
  std::vector<Affine> points(list.count());
  std::vector<const char*> faults(points.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < points.size(); ++i) {
    Bytes compressed;
    std::copy_n(&list.bytes[i * compressed.size()], compressed.size(), compressed.begin());
    faults[i] = decompress(compressed, points[i]);
  }
  for (Size i = 0; i < std::ssize(faults); ++i) {
    if (faults[i] != nullptr) {
      list.fail(i, faults[i]);
    }
  }
  return points;
}

}  // namespace

KnownSetup parse_setup(const std::string& path) {
  const auto [lagrange, g2, g1] = read_setup_file(path);
  // No variant of ours needs these, but a library that loads them should find them sound.
  checked_points<G1Bytes, blst_p1_affine>(lagrange);
  KnownSetup setup{.for_variants = {{}, lagrange.bytes, g2.bytes, g1.bytes},
                   .secret = std::nullopt,
                   .powers = {checked_points<G1Bytes, blst_p1_affine>(g1),
                              checked_points<G2Bytes, blst_p2_affine>(g2)}};
  // Pairings with infinity would accept any proof.
  if (blst_p1_affine_is_inf(setup.powers.g1.data())) {
    g1.fail(0, "is the point at infinity");
  }
  if (blst_p2_affine_is_inf(setup.powers.g2.data())) {
    g2.fail(0, "is the point at infinity");
  }
  if (const auto stray = first_stray_g1(setup.powers, 1)) {
    g1.fail(*stray, "is not the one before it times the secret of G2 power 1");
  }
  if (const auto stray = first_stray_g2(setup.powers, 2)) {
    g2.fail(*stray, "does not agree with the G1 power of that number");
  }
  std::ranges::transform(setup.powers.g1, std::back_inserter(setup.for_variants.powers), to_point);
  return setup;
}

std::shared_ptr<const KnownSetup> insecure_setup(const Problem& problem) {
  // It is no root of unity, so it lies in no coset.
  const Scalar secret = Scalar(20).inverse();
  const Scalars logarithms = powers(secret, problem.coefficients());
  auto known = std::make_shared<KnownSetup>();
  known->secret = secret;
  Setup& setup = known->for_variants;
  setup.powers.resize(logarithms.size());
  known->powers.g1.resize(logarithms.size());
  setup.g1_power_bytes.resize(logarithms.size() * compressed_bytes);
#pragma omp parallel for
  for (std::size_t i = 0; i < logarithms.size(); ++i) {
    const blst_p1 point = times_generator(logarithms[i]);
    blst_p1_affine& affine = known->powers.g1[i];
    blst_p1_to_affine(&affine, &point);
    setup.powers[i] = to_point(affine);
    blst_p1_affine_compress(&setup.g1_power_bytes[i * compressed_bytes], &affine);
  }
  if (problem.has_blobs()) {
    // The Lagrange points are the inverse FFT of the powers. BlobCode takes bit-reversed input.
    Scalars reversed = logarithms;
    reverse_bits<Scalar>(reversed);
    setup.g1_lagrange_bytes = block_of(BlobCode().polynomial(reversed), times_generator);
    setup.g2_power_bytes = block_of(powers(secret, blob::cell + 1), times_g2_generator);
    for (std::size_t at = 0; at < setup.g2_power_bytes.size(); at += sizeof(G2Bytes)) {
      blst_p2_uncompress(&known->powers.g2.emplace_back(), &setup.g2_power_bytes[at]);
    }
  }
  return known;
}

std::shared_ptr<const KnownSetup> read_setup(const std::string& path) {
  static std::map<std::string, std::shared_ptr<const KnownSetup>> setups;
  if (!setups.contains(path)) {
    setups.emplace(path, std::make_shared<KnownSetup>(parse_setup(path)));
  }
  return setups.at(path);
}

}  // namespace fftarena::fk20
