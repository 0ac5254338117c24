#pragma once

#include <variant>

#include <fftarena/runtime/context.hpp>

#include "impls/fk20/kernels/blob_kernels.hpp"
#include "impls/fk20/kernels/program_kernels.hpp"
#include "impls/fk20/kernels/recovery_kernels.hpp"
#include "impls/fk20/kernels/scalar_kernels.hpp"
#include "impls/fk20/kernels/setup_kernel.hpp"
#include "impls/fk20/kernels/table_kernels.hpp"
#include "impls/fk20/kernels/verification_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// A kernel is a functor that is called once for each of its `items()`, in any order. A GPU gives
/// each item a thread, and the host runs the same code in an OpenMP loop.
using Kernel = std::variant<SumKernel, ProductKernel, FirstEntryKernel, GrowTablesKernel,
                            WindowSumKernel, JoinWindowsKernel, ScalarButterflyKernel, ScaleKernel,
                            CirculantKernel, ReadBlobsKernel, WriteCellsKernel, WriteProofsKernel,
                            ReadSetupKernel, ErasureFactorsKernel, SpreadCellsKernel, DeriveKernel,
                            RestoreBlobsKernel, ReadPointsKernel, ColumnSumKernel,
                            InterpolantKernel, WeighPointsKernel, FoldKernel>;

/// Runs kernels in order, on a context's backend.
class Launcher : public Interface {
 public:
  explicit Launcher(Context& given) : context(given) {}

  virtual void run(const Kernel& kernel) = 0;
  /// The layout of `count` tasks on each of `rows` rows.
  [[nodiscard]] virtual Tasks tasks(Size count, Size rows) const = 0;
  /// Waits for the sums, and returns them. This version has an item for each point, and needs a
  /// place in `scratch` for each point of the longest sum.
  virtual std::vector<Jacobian> weighted_sums(std::span<const WeightedSum> sums, Jacobian* scratch);

  Context& context;
  /// CUDA launches since this was last reset.
  Size launches = 0;
};

std::unique_ptr<Launcher> make_cuda_launcher(Context& context);

template <class Value>
constexpr Size bytes_for(Size count) {
  return count * Size{sizeof(Value)};
}

}  // namespace fftarena::kernels::fk20
