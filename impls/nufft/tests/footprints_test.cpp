// The host's innermost loops against the kernel's formula, with each size of vector that this
// processor has.

#include "impls/nufft/kernels/host/footprints.hpp"

#include <complex>
#include <random>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_adapters.hpp>
#include <catch2/generators/catch_generators_range.hpp>

namespace {

using namespace fftarena;
using namespace fftarena::kernels::nufft;

/// Calls `visit(cell, weight)` for the footprint of a point in a tile.
template <class Real, class Visit>
void for_each_weight(const Kernel& kernel, const Bins& bins, const TileShape& shape,
                     const Array<Position<Real>, max_axes>& position, const Visit& visit) {
  const auto weight = [&](int axis, int j) {
    const double t = bins[axis].offset<Real>(position[axis]) + (j - kernel.width / 2.0);
    return shape.widths[axis] == 1 ? 1 : kernel.at(t);
  };
  for (int a = 0; a < shape.widths[0]; ++a) {
    for (int b = 0; b < shape.widths[1]; ++b) {
      for (int c = 0; c < shape.widths[2]; ++c) {
        visit((bins[0].cell(position[0]) + a) * shape.plane_stride +
                  (bins[1].cell(position[1]) + b) * shape.row_stride + bins[2].cell(position[2]) +
                  c,
              weight(0, a) * weight(1, b) * weight(2, c));
      }
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("footprints are the kernel's weights", "", float, double) {
  using Real = TestType;
  using Value = Complex<Real>;
  constexpr bool is_single = sizeof(Real) == 4;
  const int vector_bytes =
      GENERATE(filter([](int bytes) { return bytes <= max_vector_bytes(); }, values({16, 32, 64})));
  const int rank = GENERATE(1, 2, 3);
  const int width = GENERATE(range(3, is_single ? 13 : 17));
  CAPTURE(vector_bytes, rank, width);
  const Kernel kernel = kernel_for(std::pow(10, 1 - width));
  const Gridding gridding{Direction::spread,
                          is_single ? Precision::f32 : Precision::f64,
                          kernel,
                          Lengths(rank, 64),
                          37,
                          0};
  const Bins bins = make_bins(gridding.lengths, Lengths(rank, 3));
  const TileShape shape(gridding, bins, vector_bytes);

  std::mt19937 random(width);
  std::uniform_real_distribution<Real> uniform;
  std::vector<typename HostSortedPoints<Real>::Point> points(gridding.points);
  std::vector<Value> strengths(points.size());
  const Size cells = shape.bytes / Size{sizeof(Value)};
  std::vector<std::complex<double>> expected(cells);
  for (int i = 0; i < std::ssize(points); ++i) {
    points[i].index = i * 5 % static_cast<int>(points.size());
    for (int axis = max_axes - rank; axis < max_axes; ++axis) {
      points[i].position[axis] =
          bins[axis].pack<Real>({static_cast<int>(random() % 3), uniform(random)});
    }
    const Value strength = strengths[points[i].index] = {uniform(random), -uniform(random)};
    for_each_weight<Real>(kernel, bins, shape, points[i].position, [&](Size cell, double weight) {
      expected.at(cell) += weight * std::complex<double>(strength.re, strength.im);
    });
  }

  const auto context = kernels::make_host_context({});
  const kernels::Buffer buffer(*context, shape.bytes);
  auto* tile = buffer.data<Value>();
  std::fill_n(tile, cells, Value{});
  const Footprints<Real> footprints(gridding, bins, vector_bytes);
  footprints.spread(points, strengths.data(), tile);
  const double limit = 10 * std::max(std::pow(10, 1 - width), is_single ? 1e-6 : 1e-14);
  double worst = 0;
  for (Size cell = 0; cell < cells; ++cell) {
    worst = std::max(worst,
                     std::abs(std::complex<double>(tile[cell].re, tile[cell].im) - expected[cell]));
  }
  CHECK(worst < limit);

  footprints.interpolate(points, tile, strengths.data());
  for (const auto& point : points) {
    std::complex<double> sum;
    for_each_weight<Real>(kernel, bins, shape, point.position,
                          [&](Size cell, double weight) { sum += weight * expected[cell]; });
    const Value found = strengths[point.index];
    CHECK(std::abs(std::complex<double>(found.re, found.im) - sum) < limit * std::abs(sum));
  }
}
