// `fused` and `decomposed`. They call the kernel library's C interface, and nothing else of it.

#include "impls/fft/variants/library_plan.hpp"
#include "impls/fft/variants/variants.hpp"

namespace fftarena::fft {
namespace {

class LibraryVariant : public Variant {
 public:
  explicit LibraryVariant(VariantInfo info) : info_(std::move(info)) {}

  [[nodiscard]] VariantInfo info() const final { return info_; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    const Size arrays = residence(context) == Residence::device ? problem.array_bytes() : 0;
    return adapter::refusal(context, arrays, [&](const fftarena_options* options, size_t* bytes) {
      return call(fftarena_fft_estimate, problem, context, options, bytes);
    });
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const final {
    const auto create = [&](const fftarena_options* options, fftarena_plan** made) {
      return call(fftarena_fft_plan, problem, context, options, made);
    };
    return wrap_library_plan(buffers, context, create, phases());
  }

 private:
  [[nodiscard]] virtual fftarena_fft_tuning tuning(const Settings& settings) const = 0;
  [[nodiscard]] virtual Numbers phases() const { return {}; }

  /// Calls fftarena_fft_estimate or fftarena_fft_plan.
  fftarena_status call(auto* function, const Problem& problem, const VariantContext& context,
                       const fftarena_options* options, auto* result) const {
    std::vector<Size> shape;
    std::vector<Size> input_strides;
    std::vector<Size> output_strides;
    for (const auto* axes : {&problem.batch, &problem.axes}) {
      for (const Axis& axis : *axes) {
        shape.push_back(axis.length);
        input_strides.push_back(axis.in_stride);
        output_strides.push_back(axis.out_stride);
      }
    }
    const Residence place = residence(context);
    const int on_host =
        place == Residence::host ? FFTARENA_FFT_PAGEABLE_MEMORY : FFTARENA_FFT_PINNED_MEMORY;
    const fftarena_fft_problem described{
        .struct_size = sizeof(described),
        .backend = FFTARENA_CUDA,
        .precision = adapter::precision_code(problem.precision),
        .sign = problem.sign(),
        .real = problem.domain == Domain::real ? 1 : 0,
        .in_place = problem.in_place ? 1 : 0,
        .location = place == Residence::device ? FFTARENA_FFT_DEVICE_MEMORY : on_host,
        .dimensions = static_cast<int>(shape.size()),
        .rank = static_cast<int>(problem.axes.size()),
        .shape = shape.data(),
        .input_strides = input_strides.data(),
        .output_strides = output_strides.data(),
        .max_device_bytes = problem.memory.value_or(0),
        .max_host_bytes =
            place == Residence::device ? 0 : std::max<Size>(available_host_bytes(), 1),
        .scale = static_cast<double>(problem.scale())};
    const fftarena_fft_tuning chosen = tuning(context.settings);
    return function(&described, options, &chosen, result);
  }

  VariantInfo info_;
};

class FusedVariant final : public LibraryVariant {
 public:
  using LibraryVariant::LibraryVariant;

  [[nodiscard]] Capabilities capabilities() const override { return {.norm = true}; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    const Refusal reason = LibraryVariant::refusal(problem, context);
    // In place, the offset counts the input's elements.
    const bool is_shifted = problem.domain == Domain::real && problem.offset % 2 != 0 &&
                            (!problem.in_place || problem.sign() < 0);
    return !reason && is_shifted ? "it needs real arrays to be aligned like complex ones" : reason;
  }

 private:
  [[nodiscard]] fftarena_fft_tuning tuning(const Settings& settings) const override {
    fftarena_fft_tuning tuning{};
    tuning.struct_size = sizeof(tuning);
    tuning.block_threads = static_cast<int>(settings.number("threads", 0));
    tuning.route = static_cast<int>(settings.number("route", 0));
    tuning.cluster_blocks = settings.number("cluster", 0);
    tuning.slab_bytes = settings.number("slab", 0);
    if (const std::string kernel = settings.text("kernel"); kernel != "auto") {
      tuning.kernel =
          kernel == "compiled" ? FFTARENA_FFT_COMPILED_KERNEL : FFTARENA_FFT_PREBUILT_KERNEL;
    }
    return tuning;
  }
};

class DecomposedVariant final : public LibraryVariant {
 public:
  using LibraryVariant::LibraryVariant;

  [[nodiscard]] Strings libraries() const override { return adapter::cufft_version(); }

  [[nodiscard]] Residence residence(const VariantContext& context) const override {
    return context.settings.text("host") == "pinned" ? Residence::pinned_host : Residence::host;
  }

 private:
  [[nodiscard]] fftarena_fft_tuning tuning(const Settings& settings) const override {
    fftarena_fft_tuning tuning = chunk_tuning(settings);
    tuning.slots = settings.number("slots", 0);
    return tuning;
  }

  [[nodiscard]] Numbers phases() const override { return {{"twiddle", 0}, {"fft", 0}}; }
};

}  // namespace

std::shared_ptr<Variant> make_fused(const std::string& prefix, const std::string& device) {
  return std::make_shared<FusedVariant>(VariantInfo{
      .name = prefix + "fused",
      .description = "Our own kernel, with fewer trips through memory",
      .device = device,
      .settings = {
          {"threads",
           "auto",
           "The threads in a block. Its tile has 256 bytes for each",
           {"auto", "32", "64", "128", "256", "512"}},
          {"slab",
           "auto",
           "The most bytes that may stay in L2 from one pass to the next",
           {"auto"},
           gibibyte},
          {"route",
           "auto",
           "Which division into passes to use: 1 is the best by the estimate",
           {"auto"},
           mebibyte},
          {"cluster", "auto", "How many blocks share a tile, where they can", {"auto"}, 16},
          {"kernel",
           "auto",
           "`prebuilt` needs no NVRTC, but takes only complex powers of two",
           {"auto", "prebuilt", "compiled"}}}});
}

std::shared_ptr<Variant> make_decomposed(const std::string& prefix, const std::string& device) {
  std::vector<Setting> settings = chunk_settings();
  settings.insert(
      settings.begin(),
      {"host", "pinned", "The kind of memory that the arrays are in", {"pinned", "ordinary"}});
  settings.push_back({"slots", "auto", "How many chunks are in flight at once", {"auto"}, 64});
  return std::make_shared<DecomposedVariant>(VariantInfo{
      .name = prefix + "decomposed",
      .description = "Out of core: chunks stream through the GPU in both directions at once",
      .device = device,
      .settings = settings});
}

}  // namespace fftarena::fft
