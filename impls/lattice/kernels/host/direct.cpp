// The direct solve and the fused sum, on the host's threads and vector units.

#include "impls/lattice/kernels/host/field.hpp"
#include "impls/lattice/kernels/host/vectors.hpp"
#include "impls/lattice/kernels/products.hpp"

namespace fftarena::kernels::lattice {
namespace {

/// The rows that a thread takes at a time.
constexpr int panel_rows = 32;

/// The rows' inputs are first copied into `panel`, since at their own stride they would evict each
/// other from the cache. Its second half holds their outputs, at the matrix's pitch.
template <class Real>
FFTARENA_FOR_EACH_PROCESSOR void multiply_panel(const Product<Real>& product, int part, int first,
                                                Real* panel) {
  using V = Vectors<Real>;
  const int rows = std::min(panel_rows, product.rows - first);
  const Size length = product.length;
  const Size pitch = product.pitch;
  Real* results = panel + pitch * panel_rows;
  for (Size k = 0; k < length; ++k) {
    std::copy_n(product.in + product.part_start(part) + k * product.rows + first, rows,
                panel + k * panel_rows);
  }
  for (Size column = 0; column < length; column += 2 * V::lanes) {
    const Real* matrix = product.matrix(part) + column;
    for (Size row = 0; row < rows; row += 4) {
      Array<typename V::Type, 8> sums{};
      for (Size k = 0; k < length; ++k) {
        for (int i = 0; i < 8; ++i) {
          sums[i] +=
              panel[k * panel_rows + row + i / 2] * V::load(matrix + k * pitch + i % 2 * V::lanes);
        }
      }
      for (int i = 0; i < 8; ++i) {
        V::store(results + (row + i / 2) * pitch + column + i % 2 * V::lanes, sums[i]);
      }
    }
  }
  const Real* eigenvalues = product.eigenvalues(part, 2);
  for (int row = 0; row < rows; ++row) {
    const Real* from = results + row * pitch;
    Real* to = product.out + product.part_start(part) + (first + row) * length;
    if (!product.divides) {
      std::copy_n(from, length, to);
      continue;
    }
    const Real shift = product.row_eigenvalue(part, first + row);
    for (Size j = 0; j < length; ++j) {
      to[j] = divide_mode(from[j], shift + eigenvalues[j]);
    }
  }
}

template <class Real>
void multiply(const Product<Real>& product) {
#pragma omp parallel if (product.part_start(8) > parallel_threshold)
  {
    std::vector<Real> panel(Size{2} * panel_rows * product.pitch);
#pragma omp for collapse(2)
    for (int part = 0; part < part_count; ++part) {
      for (int first = 0; first < product.rows; first += panel_rows) {
        multiply_panel(product, part, first, panel.data());
      }
    }
  }
}

template <class Visit>
void for_each_wave_and_node(Node sides, const Visit& visit) {
#pragma omp parallel for collapse(3) if (8 * volume(sides) > parallel_threshold)
  for (int wave = 0; wave < 3; ++wave) {
    for (int z = 0; z < sides[0]; ++z) {
      for (int y = 0; y < sides[1]; ++y) {
        for (int x = 0; x < sides[2]; ++x) {
          visit(wave, Node{{z, y, x}});
        }
      }
    }
  }
}

template <class Real, class Given>
class HostPlan final : public LatticePlan {
 public:
  using LatticePlan::LatticePlan;

  void execute(const Arrays& arrays) override {
    const Folding<Real, Given> folding = solve_.folding(arrays);
    context().in_phase(phase::right_sides, [&] {
      for_each_wave_and_node(folding.sides, [&](int wave, Node node) { folding.fold(wave, node); });
    });
    context().in_phase(phase::solve, [&] {
      for (int i = 0; i < product_count; ++i) {
        multiply(solve_.product(i));
      }
      for_each_wave_and_node(folding.sides,
                             [&](int wave, Node node) { folding.unfold(wave, node); });
    });
    context().in_phase(phase::sum, [&] { sum_on_host(problem(), weights(), arrays); });
    if (!folding.is_finite(0) || !folding.is_finite(1) || !folding.is_finite(2)) {
      throw UsageError(invalid_waves);
    }
  }

  void finish(const void* field, const fftarena_lattice_finishing& request) override {
    finish_on_host(problem(), field, request);
  }

 private:
  DirectSolve<Real, Given> solve_{context(), problem()};
};

}  // namespace

std::unique_ptr<Plan> make_host_plan(Context& context, const Problem& problem) {
  return with_solve_types(problem,
                          [&]<class Real, class Given>(Real, Given) -> std::unique_ptr<Plan> {
                            return std::make_unique<HostPlan<Real, Given>>(context, problem);
                          });
}

}  // namespace fftarena::kernels::lattice
