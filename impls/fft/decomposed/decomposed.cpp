// The out-of-core FFT on a GPU. The link bounds it, so everything serves to keep both of its
// directions busy: chunks go round a ring of buffers, while one stream uploads, one computes and
// one downloads. The device reads and writes the user's arrays in place, with strides. The host
// gathers and scatters, through pinned buffers, only for ordinary memory or very short rows.

#include <algorithm>

#include <fftarena/cuda.hpp>

#include "impls/fft/common/cufft_plan.hpp"
#include "impls/fft/common/strides.hpp"
#include "impls/fft/decomposed/host_arrays.hpp"
#include "impls/fft/decomposed/link.hpp"
#include "impls/fft/decomposed/planner.hpp"
#include "impls/fft/decomposed/widened.hpp"
#include "impls/fft/variants.hpp"

namespace fftarena::fft::decomposed {
namespace {

bool uses_pinned_arrays(const VariantContext& context) {
  return context.settings.text("host") == "pinned";
}

/// The passes take turns, so they share one work area.
Size library_bytes(const Problem& problem, const Schedule& schedule) {
  Size work_area = 0;
  Size tables = 0;
  for (const Pass& pass : schedule.passes) {
    if (const auto transforms = pass.transforms(problem)) {
      work_area = std::max(work_area, CufftPlan(*transforms, nullptr).work_bytes());
      for (const Size length : transforms->lengths()) {
        tables += cufft_table_bytes(length, problem.complex_bytes());
      }
    }
  }
  return work_area + tables;
}

Schedule schedule_for(const Problem& problem, const VariantContext& context) {
  const Size bytes =
      std::min(problem.memory.value_or(INT64_MAX), context.device->free_bytes() / 10 * 9);
  return plan_schedule(
      problem,
      {.bytes = bytes,
       .extra_bytes = [&](const Schedule& schedule) { return library_bytes(problem, schedule); },
       .headroom = std::min(bytes / 4, 16 * mebibyte),
       .kept_bytes = kept_bytes(context.settings),
       .chunk_bytes = context.settings.number("chunk", 0),
       .slots = static_cast<int>(context.settings.number("slots", 0))});
}

class Pipeline final : public Plan {
 public:
  Pipeline(const Problem& problem, const Buffers& buffers, const VariantContext& context)
      : problem_(problem),
        caller_(cuda::stream_of(*context.device)),
        schedule_(schedule_for(problem, context)),
        arrays_(problem, schedule_, buffers, context.device),
        slots_(schedule_.slots) {
    const auto is_pinned = [&](Place place) {
      return place == Place::scratch || uses_pinned_arrays(context);
    };
    Size work_bytes = 0;
    for (const Pass& pass : schedule_.passes) {
      const Transfer up = pass.upload(0);
      const Transfer down = pass.download(0);
      Stage& stage = stages_.emplace_back(Stage{
          .pass = &pass,
          .gathers = !is_pinned(pass.source()) || !uploads_well(up.axes, up.element_bytes(problem)),
          .scatters =
              !is_pinned(pass.target()) || !downloads_well(down.axes, down.element_bytes(problem)),
          .transforms = std::nullopt});
      // What the host gathers or scatters travels in one piece, so none of it can stay behind.
      if ((stage.gathers && &pass != &schedule_.passes.front()) ||
          (stage.scatters && &pass != &schedule_.passes.back())) {
        schedule_.kept_elements = 0;
      }
      if (const auto transforms = pass.transforms(problem)) {
        work_bytes = std::max(work_bytes,
                              stage.transforms.emplace(*transforms, compute_.get()).work_bytes());
      }
    }
    allocate(*context.device, work_bytes);
  }

  void execute() override {
    cuda::PhaseClock clock;
    run(clock);
  }

  Numbers execute_in_phases() override {
    cuda::PhaseClock clock(caller_);
    run(clock);
    Numbers phases = clock.seconds();
    phases.insert({{"twiddle", 0}, {"fft", 0}});
    return phases;
  }

  [[nodiscard]] Numbers metrics() const override { return schedule_.metrics(); }

 private:
  struct Stage {
    const Pass* pass;
    bool gathers;
    bool scatters;
    std::optional<CufftPlan> transforms;
  };

  struct Slot {
    std::byte* buffer = nullptr;
    /// Its twin in pinned memory, if any pass gathers or scatters.
    std::byte* staging = nullptr;
    cuda::Event uploaded;
    cuda::Event computed;
    cuda::Event downloaded;
  };

  void allocate(Device& device, Size work_bytes) {
    const Size buffer_bytes = schedule_.buffer_bytes;
    const Size ring_bytes = schedule_.slots * buffer_bytes;
    buffers_ = DeviceMemory(
        device, schedule_.all_buffer_bytes() + schedule_.kept_elements * problem_.complex_bytes());
    kept_ = buffers_.data() + schedule_.all_buffer_bytes();
    work_area_ = DeviceMemory(device, work_bytes);
    spare_ = buffers_.data() + ring_bytes;
    // A chunk at an edge computes on more than it uploads.
    cuda::fill_with_zeros(buffers_.data(), schedule_.all_buffer_bytes(), caller_);
    const bool staged =
        std::ranges::any_of(stages_, [](const Stage& s) { return s.gathers || s.scatters; });
    if (staged) {
      staging_ = HostMemory(ring_bytes, &device);
    }
    for (int i = 0; i < schedule_.slots; ++i) {
      slots_[i].buffer = buffers_.data() + i * buffer_bytes;
      slots_[i].staging = staged ? staging_.data() + i * buffer_bytes : nullptr;
    }
    for (const Stage& stage : stages_) {
      if (stage.transforms) {
        stage.transforms->use_work_area(work_area_.data());
      }
    }
  }

  void run(cuda::PhaseClock& clock) {
    for (const Stage& stage : stages_) {
      // A pass reads what the one before wrote. Both meet on the caller's stream.
      boundary_.record(caller_);
      boundary_.precede(upload_.get());
      if (stage.gathers) {
        boundary_.synchronize();
      }
      const Size chunks = stage.pass->chunks();
      for (Size chunk = 0; chunk < chunks + schedule_.slots; ++chunk) {
        Slot& slot = slots_[chunk % schedule_.slots];
        if (chunk >= schedule_.slots) {
          retire(stage, chunk - schedule_.slots, slot, clock);
        }
        if (chunk < chunks) {
          upload(stage, chunk, slot, clock);
          compute(stage, chunk, slot, clock);
          download(stage, chunk, slot, clock);
        }
      }
      boundary_.record(download_.get());
      boundary_.precede(caller_);
    }
  }

  void upload(const Stage& stage, Size chunk, Slot& slot, cuda::PhaseClock& clock) {
    const Pass& pass = *stage.pass;
    const Size cleared =
        pass.needs_clearing(chunk) ? pass.chunk_elements() * problem_.complex_bytes() : 0;
    if (stage.gathers) {
      std::fill_n(slot.staging, cleared, std::byte{0});
      const Transfer whole = pass.upload(chunk);
      clock.on_host("gather", [&] {
        copy_strided(slot.staging, arrays_.start(pass.source(), whole), whole.axes,
                     whole.element_bytes(problem_));
      });
    }
    slot.downloaded.precede(upload_.get());
    clock.on_stream("transfer", upload_.get(), [&] {
      if (stage.gathers) {
        copy_whole(slot.buffer, slot.staging, pass, upload_.get());
        return;
      }
      if (cleared > 0) {
        cuda::fill_with_zeros(slot.buffer, cleared, upload_.get());
      }
      for (const Transfer& box : schedule_.uploads(pass, chunk)) {
        const Size element = box.element_bytes(problem_);
        (box.is_kept ? queue_copy : queue_upload)(slot.buffer + box.buffer_offset * element,
                                                  arrays_.start(pass.source(), box, kept_),
                                                  box.axes, element, upload_.get());
      }
    });
    slot.uploaded.record(upload_.get());
  }

  void compute(const Stage& stage, Size chunk, Slot& slot, cuda::PhaseClock& clock) {
    const Pass& pass = *stage.pass;
    const auto buffers = pass.transform_buffers(slot.buffer, spare_);
    cudaStream_t stream = compute_.get();
    slot.uploaded.precede(stream);
    if (const auto before = pass.before(chunk, problem_.sign())) {
      clock.on_stream(pass.has_twiddles() ? "twiddle" : "reorder", stream, [&] {
        reorder_on_device(*before, problem_.precision, slot.buffer, buffers.first, stream);
      });
    }
    if (const auto& transforms = stage.transforms) {
      clock.on_stream("fft", stream, [&] { transforms->execute(buffers.first, buffers.second); });
    }
    if (const auto after = pass.after()) {
      clock.on_stream("reorder", stream, [&] {
        reorder_on_device(*after, problem_.precision, buffers.second, slot.buffer, stream);
      });
    }
    slot.computed.record(stream);
  }

  void download(const Stage& stage, Size chunk, Slot& slot, cuda::PhaseClock& clock) {
    const Pass& pass = *stage.pass;
    slot.computed.precede(download_.get());
    clock.on_stream("transfer", download_.get(), [&] {
      if (stage.scatters) {
        copy_whole(slot.staging, slot.buffer, pass, download_.get());
        return;
      }
      for (const Transfer& box : schedule_.downloads(pass, chunk)) {
        const Size element = box.element_bytes(problem_);
        queue_copy(arrays_.start(pass.target(), box, kept_),
                   slot.buffer + box.buffer_offset * element, box.axes, element, download_.get());
      }
    });
    slot.downloaded.record(download_.get());
  }

  /// Between a slot's two buffers.
  void copy_whole(std::byte* to, const std::byte* from, const Pass& pass,
                  cudaStream_t stream) const {
    queue_copy(to, from, packed({pass.chunk_elements()}), problem_.complex_bytes(), stream);
  }

  /// Frees a slot's staging buffer of a chunk that is under way.
  void retire(const Stage& stage, Size chunk, Slot& slot, cuda::PhaseClock& clock) {
    if (stage.scatters) {
      slot.downloaded.synchronize();
      const Transfer transfer = stage.pass->download(chunk);
      std::byte* to = arrays_.start(stage.pass->target(), transfer);
      clock.on_host("scatter", [&] {
        copy_strided(to, slot.staging, transfer.axes, transfer.element_bytes(problem_));
      });
    } else if (stage.gathers) {
      slot.uploaded.synchronize();
    }
  }

  const Problem& problem_;
  cudaStream_t caller_;
  Schedule schedule_;
  HostArrays arrays_;
  HostMemory staging_;
  DeviceMemory buffers_;
  DeviceMemory work_area_;
  std::byte* spare_ = nullptr;
  std::byte* kept_ = nullptr;
  cuda::Stream upload_;
  cuda::Stream compute_;
  cuda::Stream download_;
  cuda::Event boundary_;
  std::vector<Slot> slots_;
  std::vector<Stage> stages_;
};

class DeviceVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "decomposed",
            .description = "Out of core: chunks stream through the GPU in both directions at once",
            .device = "cuda",
            .settings = {{.name = "host",
                          .default_value = "pinned",
                          .description = "the kind of memory that the arrays are in",
                          .choices = {"pinned", "ordinary"}},
                         chunk_setting(),
                         keep_setting(),
                         {.name = "slots",
                          .default_value = "auto",
                          .description = "how many chunks are under way at once",
                          .choices = {"auto"},
                          .maximum = 64}}};
  }

  [[nodiscard]] Strings libraries() const override { return cufft_libraries(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return decomposed::refusal(problem);
  }

  [[nodiscard]] Residence residence(const VariantContext& context) const override {
    return uses_pinned_arrays(context) ? Residence::pinned_host : Residence::host;
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return plan_or_widen(problem, buffers, context.device,
                         [&](const Problem& own, const Buffers& arrays) {
                           return std::make_unique<Pipeline>(own, arrays, context);
                         });
  }
};

}  // namespace
}  // namespace fftarena::fft::decomposed

std::shared_ptr<fftarena::fft::Variant> fftarena::fft::make_decomposed() {
  return std::make_shared<decomposed::DeviceVariant>();
}
