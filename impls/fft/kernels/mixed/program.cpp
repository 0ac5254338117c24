#include "impls/fft/kernels/mixed/program.hpp"

namespace fftarena::kernels::fft::mixed {

namespace {

/// Half of the blocks that run at once, or 0 where prefetching was measured to gain nothing: for
/// runs of a few whole cache lines, and for those under 64 bytes.
Size prefetch_distance(const Stage& stage, Size resident_blocks, const Limits& limits) {
  const PassCode& pass = stage.code.passes.front();
  const Size bytes = pass.runs.bytes;
  const bool is_aligned =
      bytes % line_bytes == 0 &&
      pass.runs.digits.items[0].step.read * stage.code.block.real_bytes % line_bytes == 0;
  const Size distance = round_up(resident_blocks / 2, pass.cluster);
  const bool fits = distance * stage.code.rounds.front().block_bytes <= limits.slab_bytes;
  return fits && bytes >= (is_aligned ? kibibyte : 64) ? distance : 0;
}

}  // namespace

Limits device_limits() {
  const int major = cuda::attribute(cudaDevAttrComputeCapabilityMajor);
  const int sm_count = cuda::attribute(cudaDevAttrMultiProcessorCount);
  // Clusters of 16 need that many SMs in a GPC, which only the largest chips have, and only whole.
  const int cluster = major <= 10 && sm_count >= 128 ? 16 : 8;
  return {sm_count, cuda::attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          cuda::attribute(cudaDevAttrL2CacheSize) / 3, major < 9 ? 1 : cluster};
}

Design::Design(const Route& route, int sign, double result_scale, const Limits& limits)
    : scale(result_scale) {
  for (const Launch& launch : route.launches) {
    LaunchCode code(launch, sign, scale != 1 && &launch == &route.launches.back());
    const Size tiles = code.tile_counts.front();
    add({launch, std::move(code), tiles}, limits);
  }
}

void Design::add(Stage stage, const Limits& limits) {
  const Size real_bytes = stage.code.block.real_bytes;
  Size slots = 0;
  const Size resident = Size{limits.sm_count} * stage.code.block.per_sm;
  if (stage.code.passes.size() == 1) {
    stage.prefetch_distance = prefetch_distance(stage, resident, limits);
  } else {
    const Schedule& schedule = stage.schedule.emplace(stage.code, resident);
    stage.block_count = std::min(resident, schedule.task_count());
    slots = schedule.slot_count();
    table_bytes +=
        schedule.task_count() * Size{sizeof(Task)} + schedule.counter_count() * Size{sizeof(int)};
  }
  stage.offsets.push_back(stages.empty() ? 0 : stages.back().offsets.back());
  for (std::size_t i = 0; i < stage.code.passes.size(); ++i) {
    const Store& store = stage.launch.stores[i + 1];
    stage.offsets.push_back(store.kind == Store::same ? stage.offsets.back() : workspace_bytes);
    workspace_bytes +=
        store.kind == Store::same
            ? 0
            : round_up(store.reals * real_bytes * (store.kind == Store::ring ? slots : 1),
                       buffer_alignment);
    table_bytes += stage.code.rounds[i].twiddle_count * 2 * real_bytes + kibibyte;
  }
  stages.push_back(std::move(stage));
}

Program::Program(Design design, Context& context, const void* factors)
    : design_(std::move(design)) {
  std::vector<const LaunchCode*> codes(design_.stages.size());
  std::ranges::transform(design_.stages, codes.begin(),
                         [](const Stage& stage) { return &stage.code; });
  for (Kernel& kernel : load_kernels(codes)) {
    loaded_.push_back(load(design_.stages[loaded_.size()], std::move(kernel), context, factors));
  }
  const auto last_pass = static_cast<int>(design_.stages.back().code.passes.size()) - 1;
  loaded_.back().arguments.passes[last_pass].scale *= design_.scale;
}

Program::Loaded Program::load(const Stage& stage, Kernel kernel, Context& context,
                              const void* factors) {
  Loaded made{std::move(kernel)};
  const auto keep = [&](const auto& values) -> Buffer& {
    return made.buffers.emplace_back(Buffer::copy_of(context, values));
  };
  for (int i = 0; i < std::ssize(stage.code.passes); ++i) {
    const Rounds& rounds = stage.code.rounds[i];
    const Pass& pass = stage.launch.passes[i];
    const Buffer& twiddles = stage.code.block.real_bytes == 4
                                 ? keep(rounds.twiddle_values<float>())
                                 : keep(rounds.twiddle_values<double>());
    made.arguments.passes[i] = {nullptr,
                                nullptr,
                                twiddles.data(),
                                factors,
                                pass.ragged_length,
                                pass.target.form == form::paired ? 0.5 : 1};
  }
  made.arguments.prefetch_distance = static_cast<int>(stage.prefetch_distance);
  if (stage.schedule) {
    made.arguments.tasks = keep(stage.schedule->tasks()).data<Task>();
    made.arguments.task_count = static_cast<int>(stage.schedule->task_count());
    made.arguments.counter_count = static_cast<int>(stage.schedule->counter_count());
    made.arguments.counters = keep(std::vector<int>(made.arguments.counter_count)).data<int>();
  }
  return made;
}

void Program::run(const void* input, void* output, std::byte* workspace,
                  cudaStream_t stream) const {
  for (std::size_t i = 0; i < loaded_.size(); ++i) {
    const Stage& stage = design_.stages[i];
    const auto array = [&](std::size_t store) -> void* {
      const Store::Kind kind = stage.launch.stores[store].kind;
      if (kind == Store::input) {
        // Only a plan in place writes there.
        return const_cast<void*>(input);
      }
      return kind == Store::output ? output : workspace + stage.offsets[store];
    };
    Arguments arguments = loaded_[i].arguments;
    for (int pass = 0; pass < std::ssize(stage.code.passes); ++pass) {
      arguments.passes[pass].from = array(pass);
      arguments.passes[pass].to = array(pass + 1);
    }
    loaded_[i].kernel(arguments, stage.block_count, i > 0, stream);
  }
}

}  // namespace fftarena::kernels::fft::mixed
