// The plan of the fused FFT's mixed-radix kernel: what it takes, and which route.

#include <fmt/format.h>

#include "impls/fft/kernels/mixed/program.hpp"
#include "impls/fft/kernels/plan.hpp"
#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

Transform simplified(const Request& request) {
  Transform transform = request.transform;
  fused::check_limits(request);
  if (const Size prime = largest_prime_factor(transform.axes); prime > max_prime) {
    throw Unsupported(fmt::format(
        "a length has the prime factor {}, and with its arrays on the device, the FFT takes none "
        "above {}",
        prime, max_prime));
  }
  if (transform.in_place && !sides_coincide(transform.input(), transform.output())) {
    throw Unsupported("in place on the device, each output must lie where its input did");
  }
  transform.axes = without_unit_axes(transform.axes, transform.is_real);
  transform.batch = merged(transform.batch);
  return transform;
}

class MixedPlan final : public Plan {
 public:
  MixedPlan(const Request& request, Context& context)
      : Plan(request.transform, context),
        program_(design_for(request), context),
        workspace_(Buffer::scratch(context, program_.design().workspace_bytes)) {}

  /// Reals move in pairs.
  void check_array(const char* name, const void* array, Size /*alignment*/) const override {
    Plan::check_array(name, array, transform().complex_bytes());
  }

  void execute(const void* input, void* output) override {
    program_.run(input, output, workspace_.data(), context().stream());
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers numbers{{"compiled", 1}, {"work_area_bytes", static_cast<double>(workspace_.bytes())}};
    for (const Stage& stage : program_.design().stages) {
      numbers["launches"] += 1;
      numbers["cluster_blocks"] =
          std::max<double>(numbers["cluster_blocks"], stage.code.block.cluster);
      numbers["passes"] += static_cast<double>(stage.code.passes.size());
      numbers["tile_bytes"] = std::max(numbers["tile_bytes"],
                                       static_cast<double>(stage.code.shared_bytes - tile_offset));
    }
    return numbers;
  }

 private:
  Program program_;
  Buffer workspace_;
};

Size estimate_bytes(const Request& request, const Context& /*context*/) {
  const Design design = design_for(request);
  return design.workspace_bytes + design.table_bytes;
}

std::unique_ptr<Plan> plan_for(const Request& request, Context& context) {
  return std::make_unique<MixedPlan>(request, context);
}

}  // namespace

Design design_for(const Request& request) {
  const Transform transform = simplified(request);
  Limits limits = device_limits();
  limits.slab_bytes = fused::max_slab_bytes(request);
  limits.threads = request.tuning.block_threads;
  limits.cluster = static_cast<int>(request.tuning.cluster_blocks);
  if (limits.cluster > limits.max_cluster) {
    throw Unsupported(
        fmt::format("a cluster on this device has at most {} blocks", limits.max_cluster));
  }
  const std::vector<Route> routes =
      find_routes(transform, limits, std::max(request.tuning.route, 1));
  if (routes.empty()) {
    throw Unsupported("no tile of so few threads fits the device's shared memory");
  }
  return {routes.back(), transform.sign, request.scale, limits};
}

Algorithm algorithm() {
  return {estimate_bytes, plan_for};
}

}  // namespace fftarena::kernels::fft::mixed
