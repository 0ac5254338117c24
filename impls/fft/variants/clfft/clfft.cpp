#include <algorithm>

#include <fmt/format.h>

#include <fftarena/fft/variant.hpp>
#include <fftarena/guarded_buffer.hpp>
#include <fftarena/module.hpp>

#include "impls/fft/kernels/strides.hpp"
#include "impls/fft/variants/clfft/baked_plan.hpp"
#include "impls/fft/variants/clfft/lru_cache.hpp"
#include "impls/fft/variants/workspace.hpp"

namespace fftarena::fft {
namespace {

constexpr Size largest_radix = 13;
constexpr const char* pocl_variable = "POCL_WORK_GROUP_METHOD";

using PlanCache = LruCache<ClfftRecipe, BakedPlan>;

/// One for each size of cache, so that two settings can race in one process.
PlanCache& plan_cache(const VariantContext& context) {
  // Never destroyed: at exit, clFFT frees all its plans itself.
  static auto& caches = *new std::map<Size, PlanCache>;
  const Size capacity = context.settings.number("cache", 0);
  return caches.try_emplace(capacity, capacity).first->second;
}

Refusal length_refusal(const Problem& problem, std::size_t axis) {
  const Size length = problem.axes[axis].length;
  if (const Size factor = length > 1 ? prime_factors(length).back() : 1; factor > largest_radix) {
    return fmt::format(
        "axis {} has length {}, with the prime factor {}, and clFFT takes none above {}; the "
        "nearest lengths that it takes are {} and {}",
        axis, length, factor, largest_radix, smooth_lengths(1, length, largest_radix).back(),
        smooth_lengths(length, 2 * length, largest_radix).front());
  }
  return std::nullopt;
}

class ClfftPlan final : public Plan {
 public:
  ClfftPlan(const Problem& problem, const Buffers& buffers, const VariantContext& context)
      : direction_(problem.direction), cache_(plan_cache(context)) {
    const ClfftRecipe recipe(problem);
    baked_ =
        cache_.get(recipe, [&] { return std::make_shared<BakedPlan>(recipe, *context.device); });
    workspace_ = allocate_workspace(problem, *context.device, baked_.value->work_bytes());
    if (problem.in_place) {
      input_ = opencl::sub_buffer(buffers.input_address, problem.array_bytes());
    } else {
      input_ = opencl::sub_buffer(buffers.input_address, problem.input().span_bytes());
      output_ = opencl::sub_buffer(buffers.output_address, problem.output().span_bytes());
    }
  }

  void execute() override {
    baked_.value->enqueue(direction_, input_.get(), output_.get(),
                          static_cast<cl_mem>(workspace_.at(0).handle));
  }

  [[nodiscard]] std::optional<bool> cache_hit() const override { return baked_.hit; }

  [[nodiscard]] Numbers metrics() const override {
    Numbers result = cache_.metrics();
    result["work_area_bytes"] = static_cast<double>(baked_.value->work_bytes());
    return result;
  }

 private:
  Direction direction_;
  PlanCache& cache_;
  PlanCache::Lookup baked_{};
  DeviceMemory workspace_;
  opencl::Owned<cl_mem> input_;
  opencl::Owned<cl_mem> output_;
};

class ClfftVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "clfft",
            .description = "AMD's clFFT, on any OpenCL device",
            .role = Role::peer,
            .device = "opencl",
            .settings = {{.name = "cache",
                          .default_value = "16",
                          .description = "How many plans to keep",
                          .choices = {"0"},
                          .maximum = 65536},
                         {.name = "pocl",
                          .default_value = "auto",
                          .description = std::string("auto is your ") + pocl_variable + ", or cbs",
                          .choices = {"auto", "cbs", "loopvec", "loops"},
                          .environment_variable = pocl_variable}},
            // With its own default, loopvec, PoCL 7.1 silently gives wrong values. It also prints
            // how many warnings it has about each kernel.
            .environment = {{pocl_variable, "cbs"}, {"POCL_EXTRA_BUILD_FLAGS", "-w"}}};
  }

  [[nodiscard]] Strings libraries() const override { return clfft_libraries(); }

  [[nodiscard]] Capabilities capabilities() const override { return {.norm = true}; }

  [[nodiscard]] Refusal size_refusal(const Problem& problem) const override {
    const Size longest_real = Size{1} << (problem.precision == Precision::f32 ? 24 : 22);
    for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
      if (problem.domain == Domain::real && problem.axes[axis].length > longest_real) {
        return fmt::format("axis {} has length {}, and clFFT's real transforms in {} end at {}",
                           axis, problem.axes[axis].length, to_string(problem.precision),
                           longest_real);
      }
      if (Refusal refusal = length_refusal(problem, axis)) {
        return refusal;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    const Device& device = *context.device;
    if (problem.precision == Precision::f64 &&
        opencl::device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
      return "this OpenCL device has no double precision";
    }
    if (problem.precision == Precision::f64 && problem.norm != Problem::Norm::backward &&
        static_cast<cl_float>(problem.scale()) != problem.scale()) {
      return "clFFT takes its scale as a float, which cannot hold this one";
    }
    if (strided::merged(problem.batch).size() > 1) {
      return "clFFT has one distance between members, and this batch needs more";
    }
    if (problem.in_place && !strided::sides_coincide(problem.input(), problem.output())) {
      return "in place, clFFT needs each output where its input was";
    }
    const Size alignment = opencl::sub_buffer_alignment(device);
    const auto largest =
        static_cast<Size>(opencl::device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    for (const Layout& side :
         {problem.input(), problem.in_place ? problem.input() : problem.output()}) {
      const Size shift = problem.offset * side.element_bytes;
      if (shift % alignment != 0) {
        return fmt::format("clFFT takes no offset, and buffers here start at multiples of {} bytes",
                           alignment);
      }
      if (shift + side.span_bytes() + 2 * GuardedBuffer::guard_bytes > largest) {
        return fmt::format("it needs a buffer of {}, and this device's end at {}",
                           format_bytes(side.span_bytes()), format_bytes(largest));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return std::make_unique<ClfftPlan>(problem, buffers, context);
  }
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fft::ClfftVariant>());
}
