// The sum of all gratings. A thread takes one fine x, one coarse y and a short run of coarse z, so
// that it loads twelve phase values for upsample^2 nodes, and a warp's stores are contiguous. The
// weights are kernel arguments where they fit, and so come through the constant cache. The kernel
// is bound by instruction issue: one multiply-add for each weight, and at order 2 about as many
// others.

#include <fftarena/runtime/launch.hpp>

#include "impls/lattice/kernels/cuda/plan.hpp"
#include "impls/lattice/kernels/gratings.hpp"

namespace fftarena::kernels::lattice {
namespace {

/// A kernel's arguments may take 4 KiB.
constexpr Size max_weight_bytes = 4000;

template <class Real, int Order>
struct Sum {
  static constexpr int count = (2 * Order + 1) * (2 * Order + 1) * (2 * Order + 1);
  static constexpr bool holds_weights = count * sizeof(Real) <= max_weight_bytes;

  const Real* phases;
  Real* field;
  Node n;
  int upsample;
  /// 1 / upsample.
  Real step;
  /// The number of coarse z that a thread takes.
  int run;
  int blocks_in_plane;
  std::conditional_t<holds_weights, Array<Real, count>, const Real*> weights;
};

/// The three phases at a thread's x, on both sides of its y.
template <class Real>
using Edge = Array<Array<Real, 3>, 2>;

template <class Real, int Order>
__global__ void __launch_bounds__(usual_block)
    sum_kernel(const FFTARENA_GRID_CONSTANT Sum<Real, Order> sum) {
  const Node n = sum.n;
  const int u = sum.upsample;
  const Node fine{{n[0] * u, n[1] * u, n[2] * u}};
  const int item = block_number() % sum.blocks_in_plane * usual_block + thread_number();
  const int y = item / fine[2];
  if (y >= n[1]) {
    return;
  }
  const int fine_x = item % fine[2];
  const Between<Real> x(fine_x, u, n[2]);
  const auto load = [&](int z) {
    Edge<Real> edge;
    FFTARENA_UNROLL
    for (int i = 0; i < 6; ++i) {
      const Node start{{z, y + 1 < n[1] ? y + i % 2 : y, 0}};
      const Real* row = sum.phases + i / 2 * volume(n) + position_of(start, n);
      edge[i % 2][i / 2] = mix(row[x.low], row[x.high], x.fraction);
    }
    return edge;
  };
  const auto blend = [](const Array<Real, 3>& low, const Array<Real, 3>& high, Real fraction) {
    return Array<Real, 3>{{mix(low[0], high[0], fraction), mix(low[1], high[1], fraction),
                           mix(low[2], high[2], fraction)}};
  };

  const int first = block_number() / sum.blocks_in_plane * sum.run;
  Edge<Real> below = load(first);
  for (int z = first; z < first + sum.run && z < n[0]; ++z) {
    const Edge<Real> above = load(z + 1 < n[0] ? z + 1 : z);
    FFTARENA_LOOP
    for (int dz = 0; dz < u; ++dz) {
      const Real z_fraction = static_cast<Real>(dz) * sum.step;
      const Edge<Real> edge{
          {blend(below[0], above[0], z_fraction), blend(below[1], above[1], z_fraction)}};
      Real* to = sum.field + position_of({{z * u + dz, y * u, fine_x}}, fine);
      Real y_fraction = 0;
      FFTARENA_LOOP
      for (int dy = 0; dy < u; ++dy, to += fine[2], y_fraction += sum.step) {
        *to = sum_gratings<Order>(&sum.weights[0], blend(edge[0], edge[1], y_fraction));
      }
    }
    below = above;
  }
}

template <class Real, int Order>
void launch_sum(const LatticePlan& plan, const Buffer& stored_weights, const Arrays& arrays) {
  const Node n = extents(plan.problem().grid);
  const int u = plan.problem().upsample;
  Sum<Real, Order> sum{
      .phases = static_cast<const Real*>(arrays.phases),
      .field = static_cast<Real*>(arrays.field),
      .n = n,
      .upsample = u,
      .step = static_cast<Real>(1.0 / u),
      .run = std::max(1, 16 / (u * u)),
      .blocks_in_plane = static_cast<int>(divide_up(Size{n[1]} * n[2] * u, usual_block)),
      .weights = {}};
  if constexpr (decltype(sum)::holds_weights) {
    std::ranges::copy(plan.weights(), sum.weights.items);
  } else {
    sum.weights = stored_weights.data<Real>();
  }
  launch(sum_kernel<Real, Order>, {sum.blocks_in_plane * divide_up(n[0], sum.run)},
         plan.context().stream(), sum);
}

}  // namespace

FusedSumPlan::FusedSumPlan(Context& context, const Problem& problem) : CudaPlan(context, problem) {
  if (const Size bytes = problem.harmonics() * problem.real_bytes(); bytes > max_weight_bytes) {
    stored_weights_ = Buffer(context, bytes);
  }
}

void FusedSumPlan::set_weights(std::vector<double> weights) {
  if (stored_weights_.bytes() > 0) {
    with_real_type(problem().precision, [&]<class Real>(Real) {
      const std::vector<Real> rounded(weights.begin(), weights.end());
      context().copy(stored_weights_.data(), rounded.data(), stored_weights_.bytes());
    });
  }
  LatticePlan::set_weights(std::move(weights));
}

void FusedSumPlan::execute(const Arrays& arrays) {
  find_phases(arrays);
  with_real_and_order(problem(), [&]<class Real, class Order>(Real, Order) {
    context().in_phase(phase::sum,
                       [&] { launch_sum<Real, Order::value>(*this, stored_weights_, arrays); });
  });
}

}  // namespace fftarena::kernels::lattice
