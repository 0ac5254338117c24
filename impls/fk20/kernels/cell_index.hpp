#pragma once

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>

#include "impls/fk20/kernels/problem.hpp"
#include "impls/fk20/kernels/user_data.hpp"

namespace fftarena::kernels::fk20 {

/// Reads one of the caller's indices. Throws UsageError if no cell has it.
inline std::uint64_t cell_index(const std::uint64_t* cell_indices, Size i) {
  const std::uint64_t index = load(cell_indices + i);
  if (index >= blob::proofs) {
    throw UsageError(fmt::format("cell_indices[{}] is {}, and must be below 128", i, index));
  }
  return index;
}

}  // namespace fftarena::kernels::fk20
