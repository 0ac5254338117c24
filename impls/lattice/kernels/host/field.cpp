#include "impls/lattice/kernels/host/field.hpp"

#include "impls/lattice/kernels/finishing.hpp"
#include "impls/lattice/kernels/gratings.hpp"
#include "impls/lattice/kernels/host/vectors.hpp"

namespace fftarena::kernels::lattice {
namespace {

/// The three phases, interpolated along one row of the fine grid. Each thread has its own.
template <class Real>
class Row {
 public:
  Row(const Problem& problem, const void* phases)
      : n_(extents(problem.grid)),
        upsample_(problem.upsample),
        phases_(static_cast<const Real*>(phases)),
        coarse_(n_[2] + 1) {
    fine.fill(std::vector<Real>(round_up(Size{n_[2]} * upsample_, Vectors<Real>::lanes)));
  }

  void move_to(int fine_z, int fine_y) {
    const Between<Real> z(fine_z, upsample_, n_[0]);
    const Between<Real> y(fine_y, upsample_, n_[1]);
    for (int wave = 0; wave < 3; ++wave) {
      const auto row = [&](int at_z, int at_y) {
        return phases_ + wave * volume(n_) + position_of({{at_z, at_y, 0}}, n_);
      };
      const std::array rows{row(z.low, y.low), row(z.low, y.high), row(z.high, y.low),
                            row(z.high, y.high)};
      FFTARENA_SIMD
      for (int x = 0; x < n_[2]; ++x) {
        coarse_[x] = mix(mix(rows[0][x], rows[1][x], y.fraction),
                         mix(rows[2][x], rows[3][x], y.fraction), z.fraction);
      }
      coarse_[n_[2]] = coarse_[n_[2] - 1];
      for (int step = 0; step < upsample_; ++step) {
        const Real fraction = Between<Real>(step, upsample_, n_[2]).fraction;
        for (Size x = 0; x < n_[2]; ++x) {
          fine[wave][x * upsample_ + step] = mix(coarse_[x], coarse_[x + 1], fraction);
        }
      }
    }
  }

  /// Padded to whole vectors.
  std::array<std::vector<Real>, 3> fine;

 private:
  Node n_;
  int upsample_;
  const Real* phases_;
  std::vector<Real> coarse_;
};

/// Overwrites the row's first phase with the field.
template <int Order, class Real>
FFTARENA_FOR_EACH_PROCESSOR void sum_row(const Real* weights, Row<Real>& row) {
  using V = Vectors<Real>;
  for (std::size_t x = 0; x < row.fine[0].size(); x += V::lanes) {
    const Array<typename V::Type, 3> phases{
        {V::load(&row.fine[0][x]), V::load(&row.fine[1][x]), V::load(&row.fine[2][x])}};
    V::store(&row.fine[0][x], sum_gratings<Order>(weights, phases));
  }
}

template <class Real>
void sum_rows(const Problem& problem, const std::vector<Real>& weights, const Arrays& arrays,
              void (*sum)(const Real*, Row<Real>&)) {
  const Node n = extents(problem.fine_grid());
#pragma omp parallel if (volume(n) > parallel_threshold)
  {
    Row<Real> row(problem, arrays.phases);
#pragma omp for collapse(2)
    for (int z = 0; z < n[0]; ++z) {
      for (int y = 0; y < n[1]; ++y) {
        row.move_to(z, y);
        sum(weights.data(), row);
        std::copy_n(row.fine[0].data(), n[2],
                    static_cast<Real*>(arrays.field) + position_of({{z, y, 0}}, n));
      }
    }
  }
}

template <class Real>
void finish(const Finishing<Real>& finishing) {
  const Node n = finishing.n;
  const Real* field = finishing.field;
  Real low = field[0];
  Real high = field[0];
#pragma omp parallel for reduction(min : low) \
    reduction(max : high) if (volume(n) > parallel_threshold)
  for (Size i = 0; i < volume(n); ++i) {
    low = std::min(low, field[i]);
    high = std::max(high, field[i]);
  }
#pragma omp parallel for collapse(2) firstprivate(finishing) if (volume(n) > parallel_threshold)
  for (int z = 0; z < n[0]; ++z) {
    for (int y = 0; y < n[1]; ++y) {
      for (int x = 0; x < n[2]; ++x) {
        finishing.finish({{z, y, x}}, low, high);
      }
    }
  }
}

}  // namespace

void sum_on_host(const Problem& problem, std::span<const double> weights, const Arrays& arrays) {
  with_real_and_order(problem, [&]<class Real, class Order>(Real, Order) {
    sum_rows<Real>(problem, {weights.begin(), weights.end()}, arrays,
                   [](const Real* all, Row<Real>& row) { sum_row<Order::value>(all, row); });
  });
}

void finish_on_host(const Problem& problem, const void* field,
                    const fftarena_lattice_finishing& request) {
  with_real_type(problem.precision,
                 [&]<class Real>(Real) { finish(Finishing<Real>(problem, field, request)); });
}

}  // namespace fftarena::kernels::lattice
