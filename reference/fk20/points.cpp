#include "reference/fk20/points.hpp"

#include <algorithm>

namespace fftarena::reference::fk20 {
namespace {

/// Entry 256 i + d is [d 256^i].
std::vector<blst_p1_affine> generator_multiples() {
  std::vector<blst_p1_affine> table(Index{32} * 256);
  blst_p1 unit = *blst_p1_generator();
  for (auto row = table.begin(); row != table.end(); row += 256) {
    blst_p1 multiple{};
    for (int digit = 0; digit < 256; ++digit) {
      blst_p1_to_affine(&row[digit], &multiple);
      blst_p1_add_or_double(&multiple, &multiple, &unit);
    }
    unit = multiple;
  }
  return table;
}

const char* fault_of(BLST_ERROR error) {
  if (error == BLST_POINT_NOT_ON_CURVE) {
    return "is not on the curve";
  }
  return error == BLST_POINT_NOT_IN_GROUP
             ? "is outside the subgroup"
             : "is no compressed point: its flags are wrong, or its x is not below p";
}

}  // namespace

blst_p1 times_generator(const Scalar& k) {
  static const std::vector<blst_p1_affine> table = generator_multiples();
  blst_p1 sum{};
  auto row = table.begin();
  for (const std::uint8_t digit : k.little_endian()) {
    blst_p1_add_or_double_affine(&sum, &sum, &row[digit]);
    row += 256;
  }
  return sum;
}

blst_p2 times_g2_generator(const Scalar& k) {
  blst_p2 product;
  blst_p2_mult(&product, blst_p2_generator(), k.little_endian().data(), 255);
  return product;
}

blst_p1 rescaled(blst_p1 point, std::uint64_t factor) {
  blst_fp scale;
  blst_fp_from_uint64(&scale, std::array<std::uint64_t, 6>{factor}.data());
  for (blst_fp* coordinate : {&point.x, &point.x, &point.y, &point.y, &point.y, &point.z}) {
    blst_fp_mul(coordinate, coordinate, &scale);
  }
  return point;
}

G1Bytes compress(const blst_p1& point) {
  G1Bytes bytes;
  blst_p1_compress(bytes.data(), &point);
  return bytes;
}

G2Bytes compress(const blst_p2& point) {
  G2Bytes bytes;
  blst_p2_compress(bytes.data(), &point);
  return bytes;
}

const char* decompress(const G1Bytes& bytes, blst_p1_affine& point) {
  if (const BLST_ERROR error = blst_p1_uncompress(&point, bytes.data()); error != BLST_SUCCESS) {
    return fault_of(error);
  }
  return blst_p1_affine_in_g1(&point) ? nullptr : fault_of(BLST_POINT_NOT_IN_GROUP);
}

const char* decompress(const G2Bytes& bytes, blst_p2_affine& point) {
  if (const BLST_ERROR error = blst_p2_uncompress(&point, bytes.data()); error != BLST_SUCCESS) {
    return fault_of(error);
  }
  return blst_p2_affine_in_g2(&point) ? nullptr : fault_of(BLST_POINT_NOT_IN_GROUP);
}

const char* coordinate_fault(const blst_p1& point) {
  for (const blst_fp& coordinate : {point.x, point.y, point.z}) {
    // Adding zero subtracts p from whatever is not below it.
    const blst_fp zero{};
    blst_fp reduced;
    blst_fp_add(&reduced, &coordinate, &zero);
    if (!std::ranges::equal(reduced.l, coordinate.l)) {
      return "has a coordinate that is not below p";
    }
  }
  return blst_p1_on_curve(&point) ? nullptr : fault_of(BLST_POINT_NOT_ON_CURVE);
}

blst_p1 combine(std::span<const blst_p1_affine> points, std::span<const Scalar> weights) {
  blst_p1 total{};
#pragma omp parallel
  {
    std::vector<const blst_p1_affine*> own;
    std::vector<Scalar::Bytes> scalars;
#pragma omp for nowait
    for (std::size_t i = 0; i < points.size(); ++i) {
      // Not every path of blst's sums takes the point at infinity.
      if (!blst_p1_affine_is_inf(&points[i])) {
        own.push_back(&points[i]);
        scalars.push_back(weights[i].little_endian());
      }
    }
    blst_p1 part{};
    if (!own.empty()) {
      // A null after the first pointer says that the values follow each other.
      const std::array<const std::uint8_t*, 2> start{scalars[0].data(), nullptr};
      std::vector<limb_t> scratch(blst_p1s_mult_pippenger_scratch_sizeof(own.size()) / 8 + 1);
      blst_p1s_mult_pippenger(&part, own.data(), own.size(), start.data(), 255, scratch.data());
    }
#pragma omp critical
    blst_p1_add_or_double(&total, &total, &part);
  }
  return total;
}

}  // namespace fftarena::reference::fk20
