#include "impls/fk20/kernels/fixed_sums.hpp"

namespace fftarena::kernels::fk20 {

Buffer build_tables(Launcher& launcher, const Problem& problem, const Windows& windows,
                    const Jacobian* points) {
  Buffer entries(launcher.context, table_bytes(problem, windows));
  const Multiples tables{entries.data<Affine>(), windows.multiples()};
  const Size count = problem.length * problem.cell;
  launcher.run(FirstEntryKernel{tables, points, count});
  for (Size known = 1; known < tables.length; known *= 2) {
    launcher.run(GrowTablesKernel{tables, count, known, std::min(known, tables.length - known)});
  }
  launcher.context.synchronize();
  return entries;
}

}  // namespace fftarena::kernels::fk20
