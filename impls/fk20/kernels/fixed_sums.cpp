#include "impls/fk20/kernels/fixed_sums.hpp"

namespace fftarena::kernels::fk20 {
namespace {

class WindowSums final : public FixedSums {
 public:
  WindowSums(Launcher& launcher, const Problem& problem, int bits, const Jacobian* points)
      : launcher_(launcher),
        problem_(problem),
        entries_(build_tables(launcher, problem, bits, points)),
        tables_{entries_.data<Affine>(), bits},
        window_sums_(Buffer::scratch(
            launcher.context,
            bytes_for<Jacobian>(problem.length * problem.rows * tables_.windows()))) {}

  void compute(const Fr* scalars, Jacobian* sums, Size rows) override {
    auto* windows = window_sums_.data<Jacobian>();
    launcher_.run(WindowSumKernel{tables_, scalars, windows, problem_.length, problem_.cell, rows});
    launcher_.run(JoinWindowsKernel{tables_, windows, sums, problem_.length * rows});
  }

 private:
  Launcher& launcher_;
  Problem problem_;
  Buffer entries_;
  Tables tables_;
  Buffer window_sums_;
};

}  // namespace

Buffer build_tables(Launcher& launcher, const Problem& problem, int bits, const Jacobian* points) {
  Buffer entries(launcher.context, table_bytes(problem, bits));
  const Tables tables{entries.data<Affine>(), bits};
  const Size count = problem.length * problem.cell;
  launcher.run(FirstEntryKernel{tables, points, count});
  for (int level = 0; level < bits - 1; ++level) {
    launcher.run(GrowTablesKernel{tables, count, level});
  }
  launcher.context.synchronize();
  return entries;
}

std::unique_ptr<FixedSums> make_window_sums(Launcher& launcher, const Problem& problem, int bits,
                                            const Jacobian* points) {
  return std::make_unique<WindowSums>(launcher, problem, bits, points);
}

}  // namespace fftarena::kernels::fk20
