// The plan of the fused FFT's mixed-radix kernel: what it takes, its memory, and its launches.

#include <fmt/format.h>

#include "impls/fft/kernels/mixed/loader.hpp"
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

/// A launch, and where its data lies in the workspace.
struct Stage {
  Launch launch;
  LaunchCode code;
  Size block_count;
  std::optional<Schedule> schedule = {};
  /// For each store, in bytes.
  std::vector<Size> offsets = {};
};

/// All of a plan that needs neither the device's memory nor a compiler.
struct Design {
  explicit Design(const Request& request) {
    const Transform transform = simplified(request);
    const Limits limits{cuda::attribute(cudaDevAttrMultiProcessorCount),
                        cuda::attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                        cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                        fused::max_slab_bytes(request), request.tuning.block_threads};
    std::vector<Route> routes = find_routes(transform, limits);
    if (routes.empty()) {
      throw Unsupported("no tile of so few threads fits the device's shared memory");
    }
    Route& route = routes[std::clamp<Size>(request.tuning.route, 1, std::ssize(routes)) - 1];
    for (Launch& launch : route.launches) {
      const bool scales = request.scale != 1 && &launch == &route.launches.back();
      LaunchCode code(launch, transform.sign, scales);
      const Size tiles = code.tile_counts.front();
      add({std::move(launch), std::move(code), tiles}, limits.sm_count);
    }
  }

  std::vector<Stage> stages;
  Size workspace_bytes = 0;
  /// A bound on the rest.
  Size table_bytes = 0;

 private:
  void add(Stage stage, Size sm_count) {
    const Size real_bytes = stage.code.block.real_bytes;
    Size slots = 0;
    if (stage.code.passes.size() > 1) {
      const Schedule& schedule =
          stage.schedule.emplace(stage.code, sm_count * stage.code.blocks_per_sm);
      stage.block_count = std::min(sm_count * stage.code.blocks_per_sm, schedule.task_count());
      slots = schedule.slot_count();
      table_bytes +=
          schedule.task_count() * Size{sizeof(Task)} + schedule.counter_count() * Size{sizeof(int)};
    }
    stage.offsets.push_back(stages.empty() ? 0 : stages.back().offsets.back());
    for (std::size_t i = 0; i < stage.code.passes.size(); ++i) {
      const Store& store = stage.launch.stores[i + 1];
      stage.offsets.push_back(workspace_bytes);
      workspace_bytes += round_up(
          store.reals * real_bytes * (store.kind == Store::ring ? slots : 1), buffer_alignment);
      table_bytes += stage.code.rounds[i].twiddle_count * 2 * real_bytes + kibibyte;
    }
    stages.push_back(std::move(stage));
  }
};

class MixedPlan final : public Plan {
 public:
  MixedPlan(const Request& request, Context& context)
      : Plan(request.transform, context),
        design_(request),
        workspace_(Buffer::scratch(context, design_.workspace_bytes)) {
    for (const Stage& stage : design_.stages) {
      loaded_.push_back(load(stage));
    }
    loaded_.back()
        .arguments.passes[static_cast<int>(design_.stages.back().code.passes.size()) - 1]
        .scale *= request.scale;
  }

  /// Reals move in pairs.
  void check_array(const char* name, const void* array, Size /*alignment*/) const override {
    Plan::check_array(name, array, transform().complex_bytes());
  }

  void execute(const void* input, void* output) override {
    cudaStream_t stream = context().stream();
    for (std::size_t i = 0; i < loaded_.size(); ++i) {
      const Stage& stage = design_.stages[i];
      const auto array = [&](std::size_t store) -> void* {
        const Store::Kind kind = stage.launch.stores[store].kind;
        if (kind == Store::input) {
          // Only a plan in place writes there.
          return const_cast<void*>(input);
        }
        return kind == Store::output ? output : workspace_.data() + stage.offsets[store];
      };
      Arguments arguments = loaded_[i].arguments;
      for (int pass = 0; pass < std::ssize(stage.code.passes); ++pass) {
        arguments.passes[pass].from = array(pass);
        arguments.passes[pass].to = array(pass + 1);
      }
      if (stage.schedule) {
        cuda::fill_with_zeros(arguments.counters,
                              stage.schedule->counter_count() * Size{sizeof(int)}, stream);
      }
      loaded_[i].kernel(arguments, stage.block_count, stream);
    }
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers numbers{{"compiled", 1},
                    {"launches", static_cast<double>(loaded_.size())},
                    {"work_area_bytes", static_cast<double>(workspace_.bytes())}};
    for (const Stage& stage : design_.stages) {
      numbers["passes"] += static_cast<double>(stage.code.passes.size());
      numbers["tile_bytes"] = std::max(numbers["tile_bytes"],
                                       static_cast<double>(stage.code.shared_bytes - tile_offset));
    }
    return numbers;
  }

 private:
  struct Loaded {
    Kernel kernel;
    Arguments arguments = {};
    std::vector<Buffer> buffers = {};
  };

  Loaded load(const Stage& stage) {
    Loaded made{load_kernel(stage.code)};
    const auto keep = [&](Buffer buffer) -> Buffer& {
      return made.buffers.emplace_back(std::move(buffer));
    };
    for (int i = 0; i < std::ssize(stage.code.passes); ++i) {
      const Rounds& rounds = stage.code.rounds[i];
      const Pass& pass = stage.launch.passes[i];
      const Buffer& twiddles =
          keep(stage.code.block.real_bytes == 4
                   ? Buffer::copy_of(context(), rounds.twiddle_values<float>())
                   : Buffer::copy_of(context(), rounds.twiddle_values<double>()));
      made.arguments.passes[i] = {nullptr, nullptr, twiddles.data(), pass.ragged_length,
                                  pass.target.form == form::paired ? 0.5 : 1};
    }
    if (stage.schedule) {
      made.arguments.tasks = keep(Buffer::copy_of(context(), stage.schedule->tasks())).data<Task>();
      made.arguments.task_count = static_cast<int>(stage.schedule->task_count());
      made.arguments.counters =
          keep(Buffer(context(), stage.schedule->counter_count() * Size{sizeof(int)})).data<int>();
    }
    return made;
  }

  Design design_;
  Buffer workspace_;
  std::vector<Loaded> loaded_;
};

Size estimate_bytes(const Request& request, const Context& /*context*/) {
  const Design design(request);
  return design.workspace_bytes + design.table_bytes;
}

std::unique_ptr<Plan> plan_for(const Request& request, Context& context) {
  return std::make_unique<MixedPlan>(request, context);
}

}  // namespace

Algorithm algorithm() {
  return {estimate_bytes, plan_for};
}

}  // namespace fftarena::kernels::fft::mixed
