#include "suites/fk20/flaws.hpp"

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

Flaw wrong_point(const char* name, Points points) {
  return {name, 1, [=](Batch& batch, Size k, std::uint64_t bits) {
            add_to_point((batch.*points)[k], times_generator(bits | 1));
          }};
}

Flaw cancelling_points(const char* name, Points points) {
  return {name, 2, [=](Batch& batch, Size k, std::uint64_t bits) {
            batch.copy_entry(k, k + 1);
            add_to_point((batch.*points)[k], times_generator(bits | 1));
            add_to_point((batch.*points)[k + 1], times_generator(Scalar(0) - (bits | 1)));
          }};
}

/// (0, 2) has the order 3, and pairings cannot see it.
Flaw stray_point(const char* name, Points points) {
  return {name, 1, [=](Batch& batch, Size k, std::uint64_t /*bits*/) {
            blst_p1 stray{};
            blst_fp_from_uint64(&stray.z, std::array<std::uint64_t, 6>{1}.data());
            blst_fp_add(&stray.y, &stray.z, &stray.z);
            add_to_point((batch.*points)[k], stray);
          }};
}

void cancelling_cells(Batch& batch, Size k, std::uint64_t bits) {
  batch.copy_entry(k, k + 1);
  add_to_cell(batch.cells[k], bits, 1);
  add_to_cell(batch.cells[k + 1], bits, Scalar(0) - 1);
}

/// Adds r to an element, as r - 1 and a carry.
void unreduced_element(Batch& batch, Size k, std::uint64_t bits) {
  const Scalar::Bytes largest = (Scalar(0) - 1).big_endian();
  std::uint8_t* element = &batch.cells[k].at(bits % blob::cell * scalar_bytes);
  for (int i = scalar_bytes - 1, carry = 1; i >= 0; --i, carry >>= 8) {
    carry += element[i] + largest.at(i);
    element[i] = static_cast<std::uint8_t>(carry);
  }
}

}  // namespace

const std::vector<Flaw>& plain_flaws() {
  static const std::vector<Flaw> flaws{
      {"a wrong cell", 1,
       [](Batch& batch, Size k, std::uint64_t bits) { add_to_cell(batch.cells[k], bits, 1); }},
      wrong_point("a wrong proof", &Batch::proofs),
      wrong_point("a wrong commitment", &Batch::commitments)};
  return flaws;
}

const std::vector<Flaw>& subtle_flaws() {
  static const std::vector<Flaw> flaws{
      {"two cells whose errors cancel", 2, cancelling_cells},
      cancelling_points("two proofs whose errors cancel", &Batch::proofs),
      cancelling_points("two commitments whose errors cancel", &Batch::commitments),
      stray_point("a proof outside the subgroup", &Batch::proofs),
      stray_point("a commitment outside the subgroup", &Batch::commitments),
      {"an element that is not below r", 1, unreduced_element},
      {"an index that is not below 128", 1, [](Batch& batch, Size k, std::uint64_t /*bits*/) {
         batch.cell_indices[k] += blob::proofs;
       }}};
  return flaws;
}

}  // namespace fftarena::fk20
