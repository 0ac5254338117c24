#pragma once

#include <variant>

#include <fftarena/runtime/context.hpp>

#include "impls/fk20/kernels/blob_kernels.hpp"
#include "impls/fk20/kernels/link.hpp"
#include "impls/fk20/kernels/program_kernels.hpp"
#include "impls/fk20/kernels/recovery_kernels.hpp"
#include "impls/fk20/kernels/scalar_kernels.hpp"
#include "impls/fk20/kernels/setup_kernel.hpp"
#include "impls/fk20/kernels/table_kernels.hpp"
#include "impls/fk20/kernels/verification_kernels.hpp"

namespace fftarena::kernels::fk20 {

/// A kernel is a functor that is called once for each of its `items()`, in any order. A GPU gives
/// each item a thread, and the host runs the same code in an OpenMP loop.
using Kernel =
    std::variant<SumKernel, ProductKernel, FirstEntryKernel, GrowTablesKernel,
                 ScalarButterflyKernel, TwoLevelsKernel, ScaleKernel, CirculantKernel,
                 ReadBlobsKernel, WriteCellsKernel, WriteProofsKernel, ArrangePowersKernel,
                 ErasureFactorsKernel, SpreadCellsKernel, DeriveKernel, RestoreBlobsKernel,
                 ReadPointsKernel, ColumnSumKernel, InterpolantKernel>;

/// Runs kernels in order, on a context's backend.
class Launcher : public Interface {
 public:
  explicit Launcher(Context& given) : context(given) {}

  virtual void run(const Kernel& kernel) = 0;
  /// The layout of `count` tasks on each of `rows` rows.
  [[nodiscard]] virtual Tasks tasks(Size count, Size rows) const = 0;
  /// A whole program. What its scratch slots hold is the launcher's affair.
  virtual void run_layers(std::span<const Kernel> layers) {
    for (const Kernel& layer : layers) {
      run(layer);
    }
  }
  /// Waits for the sums, and returns them.
  virtual std::vector<Jacobian> weighted_sums(std::span<const WeightedSum> sums, void* scratch) = 0;
  /// Null on the host.
  virtual Link* link() { return nullptr; }

  Context& context;
  /// CUDA launches since this was last reset.
  Size launches = 0;
};

template <class Value>
constexpr Size bytes_for(Size count) {
  return count * Size{sizeof(Value)};
}

}  // namespace fftarena::kernels::fk20
