#pragma once

// All three operations, in the steps that `fast`, `cpu` and `blst` share.

#include "impls/fk20/common/fixed_sums.hpp"

namespace fftarena::fk20 {

struct Resources {
  /// Unused for the stage alone.
  SumMethod sums;
  /// Rows take turns in groups whose work areas come to about this, or to one row's.
  Size work_bytes = 0;
};

/// At most what a pipeline holds on its machine, tables included. Planning also takes up to 100 MiB
/// of the host's.
Size pipeline_bytes(const Problem& problem, const Resources& resources);

std::unique_ptr<Plan> make_pipeline(const Problem& problem, const Setup& setup,
                                    std::unique_ptr<Machine> machine, const Resources& resources);

}  // namespace fftarena::fk20
