#pragma once

#include "impls/fk20/kernels/host/host_launcher.hpp"
#include "impls/fk20/kernels/lanes/lanes.hpp"

namespace fftarena::kernels::fk20 {

/// Runs the stage's multiplications and the reading of points on eight items at once.
template <class Steps>
class LaneLauncher final : public HostLauncher {
 public:
  using HostLauncher::HostLauncher;

  void run(const Kernel& kernel) override {
    // One row is faster by itself.
    if (const auto* products = std::get_if<ProductKernel>(&kernel);
        products != nullptr && products->tasks.rows > 1) {
      const Size groups = divide_up(products->tasks.rows, Size{lane_count});
      for_each(products->tasks.count * groups, [&](Size item) {
        multiply(*products, products->products[item / groups], item % groups * lane_count);
      });
    } else if (const auto* points = std::get_if<ReadPointsKernel>(&kernel)) {
      for_each(divide_up(points->count, Size{lane_count}),
               [&](Size group) { read_points(*points, group * lane_count); });
    } else {
      HostLauncher::run(kernel);
    }
  }

 private:
  using Element = Lanes<Steps>;
  using Point = JacobianOf<Element>;

  static void multiply(const ProductKernel& kernel, const Product& product, Size first_row) {
    const Size rows = std::min<Size>(lane_count, kernel.tasks.rows - first_row);
    std::array<EachLane<Fp>, 3> given{};
    for (Size lane = 0; lane < rows; ++lane) {
      const Jacobian point = load(kernel.slots.at(product.source, first_row + lane));
      given[0][lane] = point.x;
      given[1][lane] = point.y;
      given[2][lane] = point.z;
    }
    const auto results = points_in(product.multiplier(
        Point{Element::of(given[0]), Element::of(given[1]), Element::of(given[2])}));
    for (Size lane = 0; lane < rows; ++lane) {
      const Jacobian point{given[0][lane], given[1][lane], given[2][lane]};
      store(kernel.slots.at(product.slot, first_row + lane),
            results[lane].is_infinite() ? product.multiplier(point) : results[lane]);
    }
  }

  static void read_points(const ReadPointsKernel& kernel, Size first) {
    const Size count = std::min<Size>(lane_count, kernel.count - first);
    EachLane<Fp> xs{};
    for (Size lane = 0; lane < count; ++lane) {
      xs[lane] = Fp::of(kernel.bytes[first + lane].x());
    }
    const Element x = Element::of(xs);
    const Element y = square_root(curve_at(x));
    const EachLane<Fp> ys = y.elements();
    const auto multiples = points_in(times_u_squared(Point{x, y, Element::one()}));
    for (Size lane = 0; lane < count; ++lane) {
      const auto multiply = [&](const Jacobian& point) {
        if (multiples[lane].is_infinite()) {
          return times_u_squared(point);
        }
        return (point.y - ys[lane]).is_zero() ? multiples[lane] : -multiples[lane];
      };
      Jacobian point{};
      const PointFault fault = decompress(
          kernel.bytes[first + lane], point, [&](const Fp& /*square*/) { return ys[lane]; },
          multiply);
      kernel.finish(first + lane, fault, point);
    }
  }
};

}  // namespace fftarena::kernels::fk20
