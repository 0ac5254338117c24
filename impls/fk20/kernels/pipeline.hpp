#pragma once

#include <fftarena/runtime/plan.hpp>

#include "impls/fk20/kernels/fixed_sums.hpp"

namespace fftarena::kernels::fk20 {

/// The widths of window that a backend allows, and its defaults. These are the host's, whose tables
/// are as large as those of ckzg with a precompute of 8.
struct Limits {
  int min_bits = 1;
  int max_bits = 16;
  int default_bits = 8;
  Size default_table_bytes = 96 * mebibyte;
  Size default_workspace_bytes = 64 * mebibyte;
  decltype(make_batched_sums)* make_sums = make_batched_sums;
};

struct Config {
  Windows windows;
  /// The most rows that are processed together, which sets the size of the workspace.
  Size group_rows = 1;
  decltype(make_batched_sums)* make_sums = make_batched_sums;
};

/// The widest windows and the largest groups that fit. Throws Unsupported if no tables do.
Config configure(const Problem& problem, const fftarena_fk20_tuning& tuning, const Limits& limits);

/// An upper bound on the backend memory of a pipeline, with its tables and its workspace. Planning
/// also takes up to 100 MiB of host memory.
Size pipeline_bytes(const Problem& problem, const Config& config);

/// The plan for any operation but verification, on either backend.
class Pipeline : public Plan {
 public:
  explicit Pipeline(const Problem& given) : problem(given) {}

  /// For at least one row.
  virtual void execute(Size rows, const void* input, void* output) = 0;
  /// Likewise, if the operation is FFTARENA_FK20_BLOBS.
  virtual void recover(Size rows, const Erasures& erasures, const void* cells, void* output) = 0;

  const Problem problem;
};

/// `setup` is in host memory, with a compressed point for each coefficient. Throws UsageError if
/// one of them is invalid.
std::unique_ptr<Pipeline> make_pipeline(const Problem& problem, const void* setup,
                                        std::unique_ptr<Launcher> launcher, const Config& config);

}  // namespace fftarena::kernels::fk20
