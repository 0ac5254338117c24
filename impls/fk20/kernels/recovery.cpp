#include "impls/fk20/kernels/recovery.hpp"

#include <fmt/format.h>

#include "impls/fk20/kernels/cell_index.hpp"

namespace fftarena::kernels::fk20 {

Erasures read_erasures(const std::uint64_t* cell_indices, Size count) {
  if (count < blob::proofs / 2 || count > blob::proofs) {
    throw UsageError(fmt::format("there are {} cells, and recovery takes 64 to 128", count));
  }
  Erasures erasures{.places = {}, .count = count};
  std::ranges::fill(erasures.places.items, Erasures::missing);
  for (Size i = 0; i < count; ++i) {
    const std::uint64_t index = cell_index(cell_indices, i);
    if (i > 0 && index <= load(cell_indices + i - 1)) {
      throw UsageError(fmt::format("cell_indices[{}] is {}, after {}; they must strictly ascend", i,
                                   index, load(cell_indices + i - 1)));
    }
    erasures.places[static_cast<int>(index)] = static_cast<std::int8_t>(i);
  }
  return erasures;
}

Recovery::Recovery(Launcher& launcher)
    : launcher_(launcher),
      forward_(launcher, roots_of_unity(blob::root, extended_elements)),
      backward_(launcher, inverse_roots(blob::root, extended_elements)),
      factors_(Buffer::scratch(launcher.context, bytes_for<Fr>(blob::proofs))),
      invalid_(launcher.context),
      inconsistent_(launcher.context) {}

void Recovery::begin(const Erasures& erasures) {
  erasures_ = erasures;
  launcher_.run(ErasureFactorsKernel{erasures, forward_.roots(), factors_.data<Fr>()});
}

void Recovery::restore(const Fr* cells, Fr* output, Size first, Size rows, Fr* scratch) const {
  const Fr* own = cells + first * erasures_.count * blob::cell;
  const Fr* factors = factors_.data<Fr>();
  const Size count = rows * extended_elements;
  launcher_.run(SpreadCellsKernel{erasures_, own, factors, scratch, rows,
                                  invalid_.from(first * extended_elements)});
  backward_.from_bit_reversed(scratch, count);
  const Size end = blob::elements + (blob::proofs - erasures_.count) * blob::cell;
  launcher_.run(DeriveKernel{scratch, rows, end, inconsistent_.from(first)});
  forward_.to_bit_reversed(scratch, count);
  launcher_.run(RestoreBlobsKernel{erasures_, own, factors, scratch, output, rows});
}

std::optional<std::string> Recovery::take_fault() {
  if (erasures_.count == 0) {
    return std::nullopt;
  }
  const auto row = inconsistent_.take();
  if (const auto index = invalid_.take()) {
    return fmt::format("element {} of the cell with index {} of blob {} is not below the modulus r",
                       *index % blob::cell, *index / blob::cell % blob::proofs,
                       *index / extended_elements);
  }
  return row ? std::optional(fmt::format("the cells of blob {} contradict each other", *row))
             : std::nullopt;
}

}  // namespace fftarena::kernels::fk20
