// Follows `decomposed`'s schedule on the host, with FFTW for cuFFT and memcpy for the link. So the
// splitting, the twiddles and the index arithmetic are judged on machines with no GPU.

#include <fftw3.h>

#include <fftarena/phases.hpp>

#include "impls/fft/common/linked_fftw.hpp"
#include "impls/fft/common/strides.hpp"
#include "impls/fft/decomposed/host_arrays.hpp"
#include "impls/fft/decomposed/planner.hpp"
#include "impls/fft/decomposed/widened.hpp"
#include "impls/fft/variants.hpp"

namespace fftarena::fft::decomposed {
namespace {

Schedule schedule_for(const Problem& problem, const VariantContext& context) {
  return plan_schedule(problem, {.bytes = problem.memory.value_or(available_host_bytes() / 2),
                                 .extra_bytes = [](const Schedule&) { return Size{0}; },
                                 .kept_bytes = kept_bytes(context.settings),
                                 .chunk_bytes = context.settings.number("chunk", 0)});
}

/// Chunks take turns, so one slot serves them all.
class HostExecutor final : public Plan {
 public:
  HostExecutor(const Problem& problem, const Buffers& buffers, const VariantContext& context)
      : problem_(problem),
        schedule_(schedule_for(problem, context)),
        arrays_(problem, schedule_, buffers, nullptr),
        slot_(schedule_.buffer_bytes),
        spare_(schedule_.has_spare ? schedule_.buffer_bytes : 0),
        kept_(schedule_.kept_elements * problem.complex_bytes()) {
    for (const Pass& pass : schedule_.passes) {
      const auto transforms = pass.transforms(problem);
      const auto [from, to] = pass.transform_buffers(slot_.data(), spare_.data());
      plans_.push_back(
          transforms ? make_fftw_plan(linked_fftw(), *transforms, {from, to},
                                      {.threads = worthwhile_threads(*transforms, context.threads)})
                     : nullptr);
    }
  }

  void execute() override { run(nullptr); }

  Numbers execute_in_phases() override {
    Numbers phases{{"transfer", 0}, {"twiddle", 0}, {"fft", 0}};
    run(&phases);
    return phases;
  }

  [[nodiscard]] Numbers metrics() const override { return schedule_.metrics(); }

 private:
  void run(Numbers* phases) {
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      for (Size chunk = 0; chunk < schedule_.passes[i].chunks(); ++chunk) {
        run_chunk(schedule_.passes[i], plans_[i].get(), chunk, phases);
      }
    }
  }

  void run_chunk(const Pass& pass, Plan* transforms, Size chunk, Numbers* phases) {
    const auto buffers = pass.transform_buffers(slot_.data(), spare_.data());
    host_phase(phases, "transfer", [&] {
      for (const Transfer& box : schedule_.uploads(pass, chunk)) {
        const Size element = box.element_bytes(problem_);
        copy_strided(slot_.data() + box.buffer_offset * element,
                     arrays_.start(pass.source(), box, kept_.data()), box.axes, element);
      }
    });
    if (const auto before = pass.before(chunk, problem_.sign())) {
      host_phase(phases, pass.has_twiddles() ? "twiddle" : "reorder", [&] {
        reorder_on_host(*before, problem_.precision, slot_.data(), buffers.first);
      });
    }
    if (transforms != nullptr) {
      host_phase(phases, "fft", [&] { transforms->execute(); });
    }
    if (const auto after = pass.after()) {
      host_phase(phases, "reorder", [&] {
        reorder_on_host(*after, problem_.precision, buffers.second, slot_.data());
      });
    }
    host_phase(phases, "transfer", [&] {
      for (const Transfer& box : schedule_.downloads(pass, chunk)) {
        const Size element = box.element_bytes(problem_);
        copy_strided(arrays_.start(pass.target(), box, kept_.data()),
                     slot_.data() + box.buffer_offset * element, box.axes, element);
      }
    });
  }

  const Problem& problem_;
  Schedule schedule_;
  HostArrays arrays_;
  HostMemory slot_;
  HostMemory spare_;
  HostMemory kept_;
  std::vector<std::unique_ptr<Plan>> plans_;
};

class HostVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "decomposed-cpu",
            .description = "The schedule of decomposed, run on the host with FFTW",
            .settings = {chunk_setting(), keep_setting()}};
  }

  [[nodiscard]] Strings libraries() const override { return fftw_libraries(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return decomposed::refusal(problem);
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return plan_or_widen(problem, buffers, nullptr, [&](const Problem& own, const Buffers& arrays) {
      return std::make_unique<HostExecutor>(own, arrays, context);
    });
  }
};

}  // namespace
}  // namespace fftarena::fft::decomposed

std::shared_ptr<fftarena::fft::Variant> fftarena::fft::make_decomposed_cpu() {
  return std::make_shared<decomposed::HostVariant>();
}
