#pragma once

#include "impls/fk20/kernels/invalid_log.hpp"
#include "impls/fk20/kernels/scalar_fft.hpp"

namespace fftarena::kernels::fk20 {

/// Throws UsageError unless there are 64 to 128 indices, below 128 and strictly ascending.
Erasures read_erasures(const std::uint64_t* cell_indices, Size count);

/// From some cells of each blob to the blob.
class Recovery {
 public:
  explicit Recovery(Launcher& launcher);

  /// Once in an execution, before `restore`.
  void begin(const Erasures& erasures);
  /// For `rows` of the arrays' rows, from `first` on. `output` starts with the first of them,
  /// and `scratch` has 8192 scalars for each.
  void restore(const Fr* cells, Fr* output, Size first, Size rows, Fr* scratch) const;

  /// Waits for the stream, and returns what was wrong with the cells since the last call.
  std::optional<std::string> take_fault();

 private:
  Launcher& launcher_;
  ScalarFft forward_;
  ScalarFft backward_;
  Buffer factors_;
  InvalidLog invalid_;
  InvalidLog inconsistent_;
  /// Its count is 0 until the first execution.
  Erasures erasures_{};
};

}  // namespace fftarena::kernels::fk20
