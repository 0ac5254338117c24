#include "suites/fk20/true_batch.hpp"

#include <algorithm>

#include "suites/fk20/instance.hpp"

namespace fftarena::fk20 {

using namespace reference::fk20;

TrueBatch::TrueBatch(const Powers& powers, std::vector<CellPlace> places, CounterRandom random)
    : places_(std::move(places)), cells_(cells_at(places_, powers, {random.bits(0), 0})) {
  std::vector<CellPlace> whole(blob::proofs);
  for (Size index = 0; index < blob::proofs; ++index) {
    whole[index] = {0, index};
  }
  step_ = cells_at(whole, powers, {random.bits(1), 0});
}

// The quotient of f0 + X^64 f1 + X^128 f2 by X^64 - a is f1 + X^64 f2 + a f2.
TrueBatch::Cells TrueBatch::cells_at(const std::vector<CellPlace>& places, const Powers& powers,
                                     CounterRandom random) {
  std::vector<std::vector<Size>> entries;
  for (Size k = 0; k < std::ssize(places); ++k) {
    entries.resize(std::max<std::size_t>(entries.size(), places[k].blob + 1));
    entries[places[k].blob].push_back(k);
  }
  Cells cells{Scalars(places.size() * blob::cell), std::vector<blst_p1>(places.size()),
              std::vector<blst_p1>(entries.size())};
  const BlobCode code;
  std::vector<std::array<blst_p1, 2>> quotients(entries.size());
#pragma omp parallel for schedule(dynamic) if (entries.size() > 1)
  for (Size i = 0; i < std::ssize(entries); ++i) {
    const Scalars polynomial = random_row(random, i, 3 * blob::cell);
    const auto committed = [&](Size dropped) {
      const auto kept = std::span(polynomial).subspan(dropped * blob::cell);
      return combine(std::span(powers.g1).first(kept.size()), kept);
    };
    cells.commitments[i] = committed(0);
    quotients[i] = {committed(1), committed(2)};
    const Scalars values = code.cells(polynomial);
    for (const Size k : entries[i]) {
      std::copy_n(&values[places[k].index * blob::cell], blob::cell, &cells.values[k * blob::cell]);
    }
  }
#pragma omp parallel for schedule(dynamic, 8)
  for (Size k = 0; k < std::ssize(places); ++k) {
    const auto& [fixed, scaled] = quotients[places[k].blob];
    blst_p1& proof = cells.proofs[k];
    blst_p1_mult(&proof, &scaled, code.coset(places[k].index).little_endian().data(), 255);
    blst_p1_add_or_double(&proof, &proof, &fixed);
  }
  return cells;
}

void TrueBatch::advance() {
  for (blst_p1& commitment : cells_.commitments) {
    blst_p1_add_or_double(&commitment, &commitment, step_.commitments.data());
  }
#pragma omp parallel for if (places_.size() > 64)
  for (Size k = 0; k < std::ssize(places_); ++k) {
    const Size index = places_[k].index;
    blst_p1_add_or_double(&cells_.proofs[k], &cells_.proofs[k], &step_.proofs[index]);
    for (Size j = 0; j < blob::cell; ++j) {
      Scalar& value = cells_.values[k * blob::cell + j];
      value = value + step_.values[index * blob::cell + j];
    }
  }
}

Batch TrueBatch::encoded() const {
  std::vector<G1Bytes> commitments(cells_.commitments.size());
  std::ranges::transform(cells_.commitments, commitments.begin(),
                         [](const blst_p1& point) { return compress(point); });
  Batch batch;
  batch.resize(std::ssize(places_));
#pragma omp parallel for if (places_.size() > 64)
  for (Size k = 0; k < std::ssize(places_); ++k) {
    write_elements(std::span(cells_.values).subspan(k * blob::cell, blob::cell),
                   batch.cells[k].data());
    batch.commitments[k] = commitments[places_[k].blob];
    batch.proofs[k] = compress(cells_.proofs[k]);
    batch.cell_indices[k] = places_[k].index;
  }
  return batch;
}

}  // namespace fftarena::fk20
