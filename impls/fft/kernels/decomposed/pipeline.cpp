// The decomposed FFT on a GPU. PCIe bounds it, so everything serves to keep both directions busy:
// chunks go round a ring of buffers, while one stream uploads, one computes and one downloads. The
// device reads and writes the caller's arrays directly, with strides. The host gathers and
// scatters, through pinned buffers, only for pageable memory or very short rows.

#include "impls/fft/kernels/decomposed/pipeline.hpp"

#include <algorithm>

#include "impls/fft/kernels/decomposed/chunk_fft.hpp"
#include "impls/fft/kernels/decomposed/copies.hpp"
#include "impls/fft/kernels/decomposed/planner.hpp"
#include "impls/fft/kernels/strides.hpp"
#include "impls/runtime/cuda/cuda_context.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

/// The passes take turns, so they share one workspace.
Size transform_bytes(const Transform& transform, const Schedule& schedule) {
  Size workspace = 0;
  Size tables = 0;
  for (const ChunkedPass& pass : schedule.passes) {
    if (const auto transforms = pass.transforms(transform)) {
      const ChunkFft::Needs needs = ChunkFft::needs(*transforms, pass.chunks());
      workspace = std::max(workspace, needs.workspace_bytes);
      tables += needs.table_bytes;
    }
  }
  return round_up(workspace, buffer_alignment) + tables;
}

Schedule schedule_for(const Request& request) {
  const Size bytes = device_budget(request);
  const auto extra = [&](const Schedule& schedule) {
    return transform_bytes(request.transform, schedule);
  };
  return plan_schedule(request.transform,
                       {bytes, extra, std::min(bytes / 4, 16 * mebibyte), request.tuning});
}

class Pipeline final : public Plan {
 public:
  Pipeline(const Request& request, Context& context, const AllocateOnHost& allocate)
      : Plan(request.transform, context),
        schedule_(schedule_for(request)),
        slots_(schedule_.slots) {
    const auto is_pinned = [&](Place place) {
      return place == Place::scratch || request.location == FFTARENA_FFT_PINNED_MEMORY;
    };
    Size work_bytes = 0;
    for (const ChunkedPass& pass : schedule_.passes) {
      const Transfer up = pass.upload(0);
      const Transfer down = pass.download(0);
      Stage& stage = stages_.emplace_back(
          Stage{.pass = &pass,
                .gathers = !is_pinned(pass.source()) ||
                           !uploads_well(up.axes, up.element_bytes(transform())),
                .scatters = !is_pinned(pass.target()) ||
                            !downloads_well(down.axes, down.element_bytes(transform())),
                .transforms = std::nullopt});
      // What the host gathers or scatters travels in one piece, so none of it can stay behind.
      if ((stage.gathers && &pass != &schedule_.passes.front()) ||
          (stage.scatters && &pass != &schedule_.passes.back())) {
        schedule_.kept_elements = 0;
      }
      if (!staging_ && (stage.gathers || stage.scatters)) {
        staging_ = allocate(schedule_.slots * schedule_.buffer_bytes);
      }
      if (const auto transforms = pass.transforms(transform())) {
        work_bytes =
            std::max(work_bytes,
                     stage.transforms.emplace(*transforms, pass.chunks(), context, compute_.get())
                         .work_bytes());
      }
    }
    scratch_ = schedule_.scratch_bytes > 0 ? allocate(schedule_.scratch_bytes) : nullptr;
    // The budget allows for padding after the FFTs' part of the workspace, so that part is first.
    fft_workspace_ = Buffer::scratch(context, work_bytes);
    buffers_ = Buffer::scratch(context, schedule_.all_buffer_bytes() +
                                            schedule_.kept_elements * transform().complex_bytes());
  }

  void execute(const void* input, void* output) override {
    const Arrays arrays{transform(), input, output, scratch_.get(),
                        buffers_.data() + schedule_.all_buffer_bytes()};
    for (int i = 0; i < schedule_.slots; ++i) {
      slots_[i].buffer = buffers_.data() + i * schedule_.buffer_bytes;
      slots_[i].staging = staging_ ? staging_.get() + i * schedule_.buffer_bytes : nullptr;
    }
    if (transform().is_real) {
      // No upload writes the padding of real rows, and the workspace may hold NaNs there.
      cuda::fill_with_zeros(buffers_.data(), schedule_.all_buffer_bytes(), context().stream());
    }
    const bool host_may_copy = staging_ && !is_capturing(context());
    for (const Stage& stage : stages_) {
      run({*stage.pass, stage.transforms, arrays, host_may_copy && stage.gathers,
           host_may_copy && stage.scatters});
    }
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers all = schedule_.metrics();
    if (staging_) {
      all["host_copies"] = 1;
    }
    if (std::ranges::any_of(stages_, [](const Stage& stage) {
          return stage.transforms && stage.transforms->is_fused();
        })) {
      all["compiled"] = 1;
    }
    return all;
  }

 private:
  struct Stage {
    const ChunkedPass* pass;
    bool gathers;
    bool scatters;
    std::optional<ChunkFft> transforms;
  };

  /// A stage, as one execution runs it.
  struct Step {
    const ChunkedPass& pass;
    const std::optional<ChunkFft>& transforms;
    const Arrays& arrays;
    bool gathers;
    bool scatters;
  };

  struct Slot {
    std::byte* buffer = nullptr;
    /// A buffer of the same size in pinned memory, if any pass gathers or scatters.
    std::byte* staging = nullptr;
    cuda::Event uploaded;
    cuda::Event computed;
    cuda::Event downloaded;
  };

  void run(const Step& step) {
    // A pass reads what the one before it wrote, so each starts and ends on the caller's stream.
    boundary_.record(context().stream());
    boundary_.precede(upload_.get());
    if (step.gathers) {
      boundary_.synchronize();
    }
    const Size chunks = step.pass.chunks();
    for (Size chunk = 0; chunk < chunks + schedule_.slots; ++chunk) {
      Slot& slot = slots_[chunk % schedule_.slots];
      if (chunk >= schedule_.slots) {
        retire(step, chunk - schedule_.slots, slot);
      }
      if (chunk < chunks) {
        upload(step, chunk, slot);
        compute(step, chunk, slot);
        download(step, chunk, slot);
      }
    }
    boundary_.record(download_.get());
    boundary_.precede(context().stream());
  }

  void upload(const Step& step, Size chunk, Slot& slot) {
    const ChunkedPass& pass = step.pass;
    const Size cleared =
        pass.needs_clearing(chunk) ? pass.chunk_elements() * transform().complex_bytes() : 0;
    if (step.gathers) {
      std::fill_n(slot.staging, cleared, std::byte{0});
      const Transfer whole = pass.upload(chunk);
      timer_.on_host("gather", [&] {
        copy_strided(slot.staging, step.arrays.start(pass.source(), whole), whole.axes,
                     whole.element_bytes(transform()));
      });
    }
    // The boundary has freed all slots, and a graph may not wait for an event from outside it.
    if (chunk >= schedule_.slots) {
      slot.downloaded.precede(upload_.get());
    }
    timer_.on_stream("transfer", upload_.get(), [&] {
      if (step.gathers) {
        copy_whole(slot.buffer, slot.staging, pass, upload_.get());
        return;
      }
      if (cleared > 0) {
        cuda::fill_with_zeros(slot.buffer, cleared, upload_.get());
      }
      for (const Transfer& box : schedule_.uploads(pass, chunk)) {
        const Size element = box.element_bytes(transform());
        (box.is_kept ? queue_copy : queue_upload)(slot.buffer + box.buffer_offset * element,
                                                  step.arrays.start(pass.source(), box), box.axes,
                                                  element, upload_.get());
      }
    });
    slot.uploaded.record(upload_.get());
  }

  void compute(const Step& step, Size chunk, Slot& slot) {
    const ChunkedPass& pass = step.pass;
    std::byte* spare = buffers_.data() + schedule_.slots * schedule_.buffer_bytes;
    const auto buffers = pass.transform_buffers(slot.buffer, spare);
    cudaStream_t stream = compute_.get();
    slot.uploaded.precede(stream);
    if (const auto before = pass.before(chunk, transform().sign)) {
      timer_.on_stream(pass.has_twiddles() ? "twiddle" : "reorder", stream, [&] {
        reorder_on_device(*before, transform().precision, slot.buffer, buffers.first, stream);
      });
    }
    if (const auto& transforms = step.transforms) {
      timer_.on_stream("fft", stream, [&] {
        transforms->execute(buffers.first, buffers.second, fft_workspace_.data());
      });
    }
    if (const auto after = pass.after()) {
      timer_.on_stream("reorder", stream, [&] {
        reorder_on_device(*after, transform().precision, buffers.second, slot.buffer, stream);
      });
    }
    slot.computed.record(stream);
  }

  void download(const Step& step, Size chunk, Slot& slot) {
    const ChunkedPass& pass = step.pass;
    slot.computed.precede(download_.get());
    timer_.on_stream("transfer", download_.get(), [&] {
      if (step.scatters) {
        copy_whole(slot.staging, slot.buffer, pass, download_.get());
        return;
      }
      for (const Transfer& box : schedule_.downloads(pass, chunk)) {
        const Size element = box.element_bytes(transform());
        queue_copy(step.arrays.start(pass.target(), box), slot.buffer + box.buffer_offset * element,
                   box.axes, element, download_.get());
      }
    });
    slot.downloaded.record(download_.get());
  }

  /// Between a slot's two buffers.
  void copy_whole(std::byte* to, const std::byte* from, const ChunkedPass& pass,
                  cudaStream_t stream) const {
    queue_copy(to, from, packed({pass.chunk_elements()}), transform().complex_bytes(), stream);
  }

  /// Waits until a slot's staging buffer is free of an earlier chunk, and scatters that chunk.
  void retire(const Step& step, Size chunk, Slot& slot) {
    if (step.scatters) {
      slot.downloaded.synchronize();
      const Transfer transfer = step.pass.download(chunk);
      std::byte* to = step.arrays.start(step.pass.target(), transfer);
      timer_.on_host("scatter", [&] {
        copy_strided(to, slot.staging, transfer.axes, transfer.element_bytes(transform()));
      });
    } else if (step.gathers) {
      slot.uploaded.synchronize();
    }
  }

  cuda::PhaseTimer& timer_ = phase_timer(context());
  Schedule schedule_;
  HostArray scratch_;
  HostArray staging_;
  /// The ring, the spare buffer for reordering, and the kept elements.
  Buffer buffers_;
  Buffer fft_workspace_;
  cuda::Stream upload_;
  cuda::Stream compute_;
  cuda::Stream download_;
  cuda::Event boundary_;
  std::vector<Slot> slots_;
  std::vector<Stage> stages_;
};

}  // namespace

Size device_budget(const Request& request) {
  return std::min(request.max_device_bytes > 0 ? request.max_device_bytes : INT64_MAX,
                  free_device_bytes() / 10 * 9);
}

bool is_capturing(const Context& context) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cuda::check(cudaStreamIsCapturing(context.stream(), &status), "asking about a stream");
  return status != cudaStreamCaptureStatusNone;
}

std::unique_ptr<Plan> make_pipeline(const Request& request, Context& context,
                                    const AllocateOnHost& allocate) {
  return std::make_unique<Pipeline>(request, context, allocate);
}

}  // namespace fftarena::kernels::fft::decomposed
