// The fused FFT's plan: what it takes, and how it chooses a route.

#include <bit>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "impls/fft/kernels/fused/program.hpp"
#include "impls/fft/kernels/plan.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

void need(bool holds, const char* what, const char* who = "the FFT's prebuilt kernel") {
  if (!holds) {
    throw Unsupported(fmt::format("{} takes {}", who, what));
  }
}

Shape shape_of(const Request& request) {
  const Transform& transform = request.transform;
  need(!transform.is_real, "complex transforms only");
  need(std::has_single_bit<std::uint64_t>(transform.points()),
       "lengths that are powers of two only");
  need(transform.input().is_contiguous() && transform.output().is_contiguous(),
       "contiguous arrays only, with one transform after another");
  need(request.scale == 1, "no scale");
  check_limits(request);
  Shape shape{.complex_bytes = transform.complex_bytes(), .members = transform.members()};
  for (Size axis = 0; axis < std::ssize(transform.axes); ++axis) {
    shape.bits[axis] = std::countr_zero<std::uint64_t>(transform.axes.rbegin()[axis].length);
  }
  return shape;
}

std::vector<Route> by_estimate(const Shape& shape, const Request& request) {
  const int asked = request.tuning.block_threads;
  const Size shared_limit = cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const Size slab_bytes = max_slab_bytes(request);
  std::vector<Route> routes;
  for (int bits = 5; bits <= max_thread_bits; ++bits) {
    const int tile_bits = bits + register_bits(shape.complex_bytes);
    if ((asked > 0 ? asked == 1 << bits : bits >= 7) &&
        max_shared_bytes(shape.complex_bytes << tile_bits) <= shared_limit) {
      std::ranges::move(find_routes(shape, request.transform.in_place, tile_bits, slab_bytes),
                        std::back_inserter(routes));
    }
  }
  if (routes.empty()) {
    throw Unsupported(
        fmt::format("the tile of so many threads exceeds the device's {} of shared memory",
                    format_bytes(shared_limit)));
  }
  std::ranges::stable_sort(routes, {}, &Route::cost);
  return routes;
}

/// The routes that are worth timing: the best of each kind, if its estimate is near the best of
/// all. The estimate ignores how strides fall on the memory's channels and pages, which differs
/// most between kinds. None needs a workspace unless the first does.
std::vector<Route> contenders(const std::vector<Route>& routes) {
  constexpr double within = 1.35;
  const Route& best = routes.front();
  std::set<std::vector<Size>> kinds;
  std::vector<Route> chosen;
  for (const Route& route : routes) {
    std::vector<Size> kind{route.tile_bits, route.launches[0].passes[0].after[0] > 0 ? 1 : 0};
    for (const Launch& launch : route.launches) {
      kind.push_back(std::ssize(launch.passes));
    }
    if (route.cost <= within * best.cost && (best.needs_workspace() || !route.needs_workspace()) &&
        kinds.insert(kind).second) {
      chosen.push_back(route);
    }
  }
  return chosen;
}

/// One, unless the plan is to be tuned.
std::vector<Route> candidates(const Shape& shape, const Request& request, const Context& context) {
  const std::vector<Route> routes = by_estimate(shape, request);
  if (request.tuning.route == 0 && context.tunes()) {
    return contenders(routes);
  }
  return {routes[std::clamp<Size>(request.tuning.route, 1, std::ssize(routes)) - 1]};
}

Size workspace_bytes(const Shape& shape, const Route& route) {
  return route.needs_workspace() ? shape.bytes() : 0;
}

/// Times the routes on arrays of its own. Empty if the device has no room for those.
std::optional<Route> fastest(const std::vector<Route>& routes, Shape shape,
                             const Transform& transform, Context& context) try {
  // A larger batch only repeats the same work.
  shape.members = std::clamp<Size>(gibibyte / (shape.bytes() / shape.members), 1, shape.members);
  const Buffer input(context, shape.bytes());
  const Buffer output = transform.in_place ? input : Buffer(context, shape.bytes());
  const Buffer workspace(context, workspace_bytes(shape, routes.front()));
  const Buffer flushed(context, Size{2} * cuda::attribute(cudaDevAttrL2CacheSize));
  const cuda::Event start(cudaEventDefault);
  const cuda::Event stop(cudaEventDefault);
  cudaStream_t stream = context.stream();
  std::vector<double> seconds(routes.size(), HUGE_VAL);
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Program program(shape, routes[i], transform.sign, context);
    cuda::fill_with_zeros(input.data(), input.bytes(), stream);
    // The best of three, of which the first also loads the kernel. Each starts with a cold L2.
    for (int reading = 0; reading < 3; ++reading) {
      cuda::fill_with_zeros(flushed.data(), flushed.bytes(), stream);
      start.record(stream);
      program.run(input.data(), output.data(), workspace.data(), stream);
      stop.record(stream);
      seconds[i] = std::min(seconds[i], stop.seconds_since(start));
    }
  }
  return routes[std::ranges::min_element(seconds) - seconds.begin()];
} catch (const OutOfMemory&) {
  return std::nullopt;
}

class FusedPlan final : public Plan {
 public:
  FusedPlan(const Transform& transform, const Shape& shape, const Route& route, bool is_tuned,
            Context& context)
      : Plan(transform, context),
        workspace_(Buffer::scratch(context, workspace_bytes(shape, route))),
        program_(shape, route, transform.sign, context),
        metrics_{{"launches", static_cast<double>(route.launches.size())},
                 {"tile_bytes", static_cast<double>(shape.complex_bytes << route.tile_bits)},
                 {"work_area_bytes", static_cast<double>(workspace_.bytes())}} {
    for (const Launch& launch : route.launches) {
      metrics_["passes"] += static_cast<double>(launch.passes.size());
    }
    if (is_tuned) {
      metrics_["tuned"] = 1;
    }
  }

  void execute(const void* input, void* output) override {
    program_.run(input, output, workspace_.data(), context().stream());
  }

  [[nodiscard]] Numbers metrics() const override { return metrics_; }

 private:
  Buffer workspace_;
  Program program_;
  Numbers metrics_;
};

Size estimate(const Request& request, const Context& context) {
  const Shape shape = shape_of(request);
  Size bytes = 0;
  for (const Route& route : candidates(shape, request, context)) {
    bytes = std::max(bytes, workspace_bytes(shape, route) + Program::bytes(shape, route));
  }
  // With room for the workspace's alignment.
  return bytes + kibibyte;
}

std::unique_ptr<Plan> make_plan(const Request& request, Context& context) {
  const Shape shape = shape_of(request);
  const std::vector<Route> routes = candidates(shape, request, context);
  const auto tuned =
      routes.size() > 1 ? fastest(routes, shape, request.transform, context) : std::nullopt;
  return std::make_unique<FusedPlan>(request.transform, shape, tuned.value_or(routes.front()),
                                     tuned.has_value(), context);
}

}  // namespace

void check_limits(const Request& request) {
  const Transform& transform = request.transform;
  constexpr const char* both = "with its arrays on the device, the FFT";
  need(transform.points() <= Size{1} << 30, "transforms of 2^30 points at most", both);
  need(std::max(transform.input().span_bytes(), transform.output().span_bytes()) <= 1024 * gibibyte,
       "arrays of 1 TiB at most", both);
  if (request.max_device_bytes > 0) {
    throw Unsupported("it keeps all data on the device, and takes no budget");
  }
}

Size max_slab_bytes(const Request& request) {
  return request.tuning.slab_bytes > 0 ? request.tuning.slab_bytes
                                       : cuda::attribute(cudaDevAttrL2CacheSize) / 3;
}

Algorithm algorithm() {
  return {estimate, make_plan};
}

}  // namespace fftarena::kernels::fft::fused
