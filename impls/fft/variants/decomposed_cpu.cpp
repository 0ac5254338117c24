// Follows `decomposed`'s schedule on the host, with FFTW for cuFFT and memcpy for the transfers. So
// the splitting, the twiddles and the index arithmetic are judged on machines with no GPU.

#include "impls/fft/kernels/decomposed/planner.hpp"
#include "impls/fft/kernels/decomposed/widened.hpp"
#include "impls/fft/kernels/strides.hpp"
#include "impls/fft/variants/fftw/linked_fftw.hpp"
#include "impls/fft/variants/library_plan.hpp"
#include "impls/fft/variants/transform_of.hpp"
#include "impls/fft/variants/variants.hpp"

namespace fftarena::fft {
namespace {

using namespace kernels::fft::decomposed;
using kernels::Buffer;
using kernels::Context;
using kernels::fft::Reorder;
using kernels::fft::Request;

void reorder(const Reorder& how, Precision precision, const void* source, void* target) {
  with_real_type(precision, [&]<class Real>(Real) {
#pragma omp parallel for schedule(static) if (how.elements >= 4096)
    for (std::uint32_t i = 0; i < how.elements; ++i) {
      static_cast<Complex<Real>*>(target)[i] =
          reordered_element(how, static_cast<const Complex<Real>*>(source), i);
    }
  });
}

std::unique_ptr<Plan> plan_chunk(const kernels::fft::Transform& chunk, const Buffers& buffers,
                                 int threads) {
  const Problem problem{.axes = chunk.axes,
                        .batch = chunk.batch,
                        .domain = chunk.is_real ? Domain::real : Domain::complex,
                        .direction = static_cast<Direction>(chunk.sign),
                        .precision = chunk.precision,
                        .in_place = chunk.in_place,
                        .memory = std::nullopt};
  return make_fftw_plan(linked_fftw(), problem, buffers,
                        {.threads = worthwhile_threads(problem, threads)});
}

/// Chunks take turns, so one slot serves them all.
class HostPipeline final : public kernels::fft::Plan {
 public:
  HostPipeline(const Request& request, Context& context)
      : Plan(request.transform, context),
        schedule_(
            plan_schedule(transform(), {.bytes = request.max_device_bytes,
                                        .extra_bytes = [](const Schedule&) { return Size{0}; },
                                        .tuning = request.tuning})),
        scratch_(context, schedule_.scratch_bytes),
        slot_(context, schedule_.buffer_bytes),
        spare_(context, schedule_.has_spare ? schedule_.buffer_bytes : 0),
        kept_(context, schedule_.kept_elements * transform().complex_bytes()) {
    for (const ChunkedPass& pass : schedule_.passes) {
      const auto chunk = pass.transforms(transform());
      const auto [from, to] = pass.transform_buffers(slot_.data(), spare_.data());
      plans_.push_back(chunk ? plan_chunk(*chunk, {from, to}, context.threads()) : nullptr);
    }
  }

  void execute(const void* input, void* output) override {
    const Arrays arrays{transform(), input, output, scratch_.data(), kept_.data()};
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      for (Size chunk = 0; chunk < schedule_.passes[i].chunks(); ++chunk) {
        run_chunk(schedule_.passes[i], plans_[i].get(), chunk, arrays);
      }
    }
  }

  [[nodiscard]] Numbers metrics() const override { return schedule_.metrics(); }

 private:
  void run_chunk(const ChunkedPass& pass, PlanBase* transforms, Size chunk, const Arrays& arrays) {
    const auto buffers = pass.transform_buffers(slot_.data(), spare_.data());
    context().in_phase("transfer", [&] {
      for (const Transfer& box : schedule_.uploads(pass, chunk)) {
        const Size element = box.element_bytes(transform());
        strided::copy_strided(slot_.data() + box.buffer_offset * element,
                              arrays.start(pass.source(), box), box.axes, element);
      }
    });
    if (const auto before = pass.before(chunk, transform().sign)) {
      context().in_phase(pass.has_twiddles() ? "twiddle" : "reorder", [&] {
        reorder(*before, transform().precision, slot_.data(), buffers.first);
      });
    }
    if (transforms != nullptr) {
      context().in_phase("fft", [&] { transforms->execute(); });
    }
    if (const auto after = pass.after()) {
      context().in_phase(
          "reorder", [&] { reorder(*after, transform().precision, buffers.second, slot_.data()); });
    }
    context().in_phase("transfer", [&] {
      for (const Transfer& box : schedule_.downloads(pass, chunk)) {
        const Size element = box.element_bytes(transform());
        strided::copy_strided(arrays.start(pass.target(), box),
                              slot_.data() + box.buffer_offset * element, box.axes, element);
      }
    });
  }

  Schedule schedule_;
  Buffer scratch_;
  Buffer slot_;
  Buffer spare_;
  Buffer kept_;
  std::vector<std::unique_ptr<PlanBase>> plans_;
};

class HostVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "decomposed-cpu",
            .description = "The schedule of decomposed, run on the host with FFTW",
            .settings = chunk_settings()};
  }

  [[nodiscard]] Strings libraries() const override { return fftw_libraries(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    return adapter::refusal(context, 0, [&](const fftarena_options*, size_t*) {
      check_largest_prime(transform_of(problem), problem.memory.value_or(0));
      return FFTARENA_SUCCESS;
    });
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    const Request request{transform_of(problem), FFTARENA_FFT_PAGEABLE_MEMORY,
                          problem.memory.value_or(available_host_bytes() / 2),
                          available_host_bytes(), chunk_tuning(context.settings)};
    const auto make = [&](Context& host) {
      return plan_or_widen(
          request, host, host_allocator(request.max_host_bytes),
          [&](const Request& own) { return std::make_unique<HostPipeline>(own, host); });
    };
    const auto create = [&](const fftarena_options* options, fftarena_plan** made) {
      *made = new fftarena_plan(kernels::make_host_context(*options), make);
      return FFTARENA_SUCCESS;
    };
    return wrap_library_plan(buffers, context, create,
                             {{"transfer", 0}, {"twiddle", 0}, {"fft", 0}});
  }
};

}  // namespace

std::shared_ptr<Variant> make_decomposed_cpu() {
  return std::make_shared<HostVariant>();
}

}  // namespace fftarena::fft
