#include "impls/lattice/cpu/host_solver.hpp"

#include "impls/lattice/cpu/vectors.hpp"

namespace fftarena::lattice {
namespace {

/// The rows that a thread takes at a time.
constexpr int panel_rows = 32;

/// `panel` has room for the rows' inputs, which lie too far apart to stay in the cache together,
/// and for their outputs at the matrix's pitch.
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
#pragma omp parallel if (product.part_start(8) > threaded_nodes)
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
#pragma omp parallel for collapse(3) if (8 * volume(sides) > threaded_nodes)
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

}  // namespace

HostSolver::HostSolver(const Problem& problem, const Buffers& buffers)
    : problem_(problem),
      buffers_(buffers),
      layout_(problem.grid),
      table_(layout_.size * solve_real_bytes(problem)),
      parts_{HostMemory(parts_bytes(problem)), HostMemory(parts_bytes(problem))} {
  with_solve_types(problem, [&]<class Real, class Given>(Real, Given) {
    std::ranges::copy(make_table<Real>(problem), reinterpret_cast<Real*>(table_.data()));
  });
}

void HostSolver::set_right_sides() const {
  with_solve_types(problem_, [&]<class Real, class Given>(Real, Given) {
    const Folding<Real, Given> folding(problem_, buffers_.waves, parts_[0].data(), buffers_.phases);
    for_each_wave_and_node(layout_.sides, [&](int wave, Node node) { folding.fold(wave, node); });
  });
}

void HostSolver::solve() const {
  with_solve_types(problem_, [&]<class Real, class Given>(Real, Given) {
    for (int i = 0; i < product_count; ++i) {
      multiply(
          Product<Real>(layout_, table_.data(), i, parts_[i % 2].data(), parts_[1 - i % 2].data()));
    }
    const Folding<Real, Given> folding(problem_, buffers_.waves, parts_[0].data(), buffers_.phases);
    for_each_wave_and_node(layout_.sides, [&](int wave, Node node) { folding.unfold(wave, node); });
  });
}

}  // namespace fftarena::lattice
