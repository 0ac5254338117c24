#include "suites/fk20/flaws.hpp"

#include <algorithm>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;
using Points = std::vector<G1Bytes> Batch::*;

void add_to_cell(CellBytes& cell, std::uint64_t bits, const Scalar& term) {
  const auto element = static_cast<Size>(bits % blob::cell);
  const Scalar sum = Scalar::from_big_endian(element_at(cell, element)) + term;
  write_elements({&sum, 1}, &cell.at(element * scalar_bytes));
}

void add_to_point(G1Bytes& bytes, blst_p1 term) {
  const blst_p1_affine point = point_of(bytes);
  blst_p1_add_or_double_affine(&term, &term, &point);
  bytes = compress(term);
}

void wrong_cell(Batch& batch, Size k, std::uint64_t bits) {
  add_to_cell(batch.cells[k], bits, 1);
}

Flaw wrong_point(const char* name, Points points) {
  return {name, 1, [=](Batch& batch, Size k, std::uint64_t bits) {
            add_to_point((batch.*points)[k], times_generator(bits | 1));
          }};
}

Flaw cancelling_points(const std::string& noun, Points points) {
  return {"two " + noun + "s whose errors cancel", 2,
          [=](Batch& batch, Size k, std::uint64_t bits) {
            batch.copy_entry(k, k + 1);
            add_to_point((batch.*points)[k], times_generator(bits | 1));
            add_to_point((batch.*points)[k + 1], times_generator(Scalar(0) - (bits | 1)));
          }};
}

/// `copy` is 0 for the earlier of two equal entries, and 1 for the later.
Flaw in_one_copy(const Flaw& plain, Size copy) {
  return {plain.name + (copy == 0 ? " in the earlier" : " in the later") + " of two copies", 2,
          [&plain, copy](Batch& batch, Size k, std::uint64_t bits) {
            batch.copy_entry(k, k + 1);
            plain.apply(batch, k + copy, bits);
          }};
}

/// (0, 2) has the order 3, and pairings cannot see it.
void leave_subgroup(Batch& /*batch*/, Size /*k*/, G1Bytes& point) {
  blst_p1 stray{};
  blst_fp_from_uint64(&stray.z, std::array<std::uint64_t, 6>{1}.data());
  blst_fp_add(&stray.y, &stray.z, &stray.z);
  add_to_point(point, stray);
}

/// Half of all x have no y.
void leave_curve(Batch& /*batch*/, Size /*k*/, G1Bytes& point) {
  for (blst_p1_affine read; blst_p1_uncompress(&read, point.data()) == BLST_SUCCESS;) {
    ++point.back();
  }
}

/// Adds a modulus, which is given as its largest residue, to a big-endian number.
void add_modulus(std::uint8_t* number, std::span<const std::uint8_t> largest) {
  for (int i = static_cast<int>(largest.size()) - 1, carry = 1; i >= 0; --i, carry >>= 8) {
    carry += number[i] + largest[i];
    number[i] = static_cast<std::uint8_t>(carry);
  }
}

/// Twice an entry that holds also holds.
void double_entry(Batch& batch, Size k) {
  Scalars values = elements_of(batch.cells[k]);
  std::ranges::for_each(values, [](Scalar& value) { value = value + value; });
  write_elements(values, batch.cells[k].data());
  for (G1Bytes* bytes : {&batch.commitments[k], &batch.proofs[k]}) {
    const blst_p1_affine affine = point_of(*bytes);
    blst_p1 point;
    blst_p1_from_affine(&point, &affine);
    add_to_point(*bytes, point);
  }
}

/// The entry is doubled until x + p fits below the three flags.
void unreduce_x(Batch& batch, Size k, G1Bytes& point) {
  while ((point.front() & 0x1f) > 4) {
    double_entry(batch, k);
  }
  blst_fp minus_one;
  blst_fp_from_uint64(&minus_one, std::array<std::uint64_t, 6>{1}.data());
  blst_fp_cneg(&minus_one, &minus_one, true);
  G1Bytes largest;
  blst_bendian_from_fp(largest.data(), &minus_one);
  add_modulus(point.data(), largest);
}

/// Those of an entry's proof, or of its commitment.
void add_point_flaws(std::vector<Flaw>& flaws, const std::string& noun, Points points) {
  flaws.push_back(cancelling_points(noun, points));
  flaws.push_back({"infinity in place of a " + noun, 1, [=](Batch& batch, Size k, std::uint64_t) {
                     (batch.*points)[k] = infinity_bytes;
                   }});
  const auto add_malformed = [&](const char* how, void (*spoil)(Batch&, Size, G1Bytes&)) {
    flaws.push_back(
        {"a " + noun + how, 1,
         [=](Batch& batch, Size k, std::uint64_t) { spoil(batch, k, (batch.*points)[k]); }, true});
  };
  add_malformed(" outside the subgroup", leave_subgroup);
  add_malformed(" that is not on the curve", leave_curve);
  add_malformed(" whose x is not below p", unreduce_x);
  add_malformed(" without the flag for compression",
                [](Batch&, Size, G1Bytes& point) { point.front() &= 0x7f; });
  add_malformed(" at infinity with a sign", [](Batch& batch, Size k, G1Bytes& point) {
    make_zero(batch, k);
    point.front() |= 0x20;
  });
  add_malformed(" at infinity with an x", [](Batch& batch, Size k, G1Bytes& point) {
    make_zero(batch, k);
    point.back() = 1;
  });
}

void cancelling_cells(Batch& batch, Size k, std::uint64_t bits) {
  batch.copy_entry(k, k + 1);
  add_to_cell(batch.cells[k], bits, 1);
  add_to_cell(batch.cells[k + 1], bits, Scalar(0) - 1);
}

void unreduced_element(Batch& batch, Size k, std::uint64_t bits) {
  add_modulus(&batch.cells[k].at(bits % blob::cell * scalar_bytes), (Scalar(0) - 1).big_endian());
}

void wrong_cell_of_zero_blob(Batch& batch, Size k, std::uint64_t bits) {
  make_zero(batch, k);
  wrong_cell(batch, k, bits);
}

void wrong_cell_after_zero_blob(Batch& batch, Size k, std::uint64_t bits) {
  make_zero(batch, k);
  wrong_cell(batch, k + 1, bits);
}

std::vector<Flaw> list_subtle_flaws() {
  std::vector<Flaw> flaws{
      {"two cells whose errors cancel", 2, cancelling_cells},
      {"a wrong cell of a zero blob", 1, wrong_cell_of_zero_blob},
      {"a wrong cell after one of a zero blob", 2, wrong_cell_after_zero_blob},
      {"a wrong index", 1, [](Batch& batch, Size k, std::uint64_t) { batch.cell_indices[k] ^= 1; }},
      {"an element that is not below r", 1, unreduced_element, true},
      {"an index that is not below 128", 1,
       [](Batch& batch, Size k, std::uint64_t) { batch.cell_indices[k] += blob::proofs; }, true}};
  add_point_flaws(flaws, "proof", &Batch::proofs);
  add_point_flaws(flaws, "commitment", &Batch::commitments);
  for (const Flaw& plain : plain_flaws()) {
    flaws.insert(flaws.end(), {in_one_copy(plain, 0), in_one_copy(plain, 1)});
  }
  return flaws;
}

}  // namespace

void make_zero(Batch& batch, Size entry) {
  batch.cells[entry] = {};
  batch.commitments[entry] = batch.proofs[entry] = infinity_bytes;
}

const std::vector<Flaw>& plain_flaws() {
  static const std::vector<Flaw> flaws{{"a wrong cell", 1, wrong_cell},
                                       wrong_point("a wrong proof", &Batch::proofs),
                                       wrong_point("a wrong commitment", &Batch::commitments)};
  return flaws;
}

const std::vector<Flaw>& subtle_flaws() {
  static const std::vector<Flaw> flaws = list_subtle_flaws();
  return flaws;
}

}  // namespace fftarena::fk20
