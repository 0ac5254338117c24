#include "suites/fk20/vector_check.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

/// No file can be made to suit it.
std::uint64_t secret_seed() {
  std::random_device source;
  return std::uint64_t{source()} << 32 | source();
}

[[noreturn]] void refuse(const VectorFile& file, const KnownSetup& setup,
                         const std::string& cause) {
  throw UsageError(fmt::format(
      "{}: {}{}", file.path, cause,
      setup.secret ? " under the built-in setup; give the file's own, as --input setup=FILE" : ""));
}

bool check_batch(const VectorFile& file, const KnownSetup& setup) {
  const Batch& batch = file.batch;
  std::vector<Claim> claims(batch.size());
#pragma omp parallel for
  for (Size k = 0; k < batch.size(); ++k) {
    claims[k] = {{static_cast<Index>(batch.cell_indices[k]), elements_of(batch.cells[k])},
                 point_of(batch.commitments[k]),
                 point_of(batch.proofs[k])};
  }
  const auto wrong = first_false_claim(setup.powers, claims, secret_seed());
  // With no setup and no output, a false batch has most likely been made for another setup.
  if (wrong && file.holds.value_or(setup.secret.has_value())) {
    refuse(file, setup,
           fmt::format("{}cells[{}] does not agree with its commitment and proof",
                       file.holds ? "output is true, but " : "", *wrong));
  }
  if (!wrong && !file.holds.value_or(true)) {
    refuse(file, setup, "output is false, but the batch holds");
  }
  return !wrong;
}

void check_proofs(const VectorFile& file, const Batch& output, const KnownSetup& setup) {
  const BlobCode code;
  const Scalars polynomial = code.polynomial(elements_of(file.blob));
  const Scalars values = code.cells(polynomial);
  std::vector<blst_p1_affine> proofs(blob::proofs);
  for (Size i = 0; i < blob::proofs; ++i) {
    if (!std::ranges::equal(elements_of(output.cells[i]),
                            std::span(values).subspan(i * blob::cell, blob::cell))) {
      throw UsageError(fmt::format("{}: output[0][{}] is not that cell of the blob", file.path, i));
    }
    proofs[bit_reversed(i, blob::proofs)] = point_of(output.proofs[i]);
  }
  if (const auto wrong = first_wrong_proof(setup.powers, {blob::elements, blob::cell, blob::root},
                                           {polynomial}, proofs, secret_seed())) {
    refuse(
        file, setup,
        fmt::format("output[1][{}] is not that cell's proof", bit_reversed(*wrong, blob::proofs)));
  }
}

}  // namespace

bool check_vectors(const VectorFile& file, const KnownSetup& setup) {
  if (file.output) {
    check_proofs(file, *file.output, setup);
  }
  return file.operation == Operation::verify && check_batch(file, setup);
}

}  // namespace fftarena::fk20
