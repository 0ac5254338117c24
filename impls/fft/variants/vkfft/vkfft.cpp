// The one unit that includes VkFFT, which is all headers and slow to compile.

#include "impls/fft/variants/vkfft/toolkit.hpp"

// These two are VkFFT's own settings. It formats the second into a kernel's #include line.
#define VKFFT_MAX_FFT_DIMENSIONS 8
#define CUDA_TOOLKIT_ROOT_DIR fftarena::fft::toolkit_with_half_header().c_str()
#include <vkFFT.h>

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/cuda.hpp>
#include <fftarena/fft/variant.hpp>
#include <fftarena/module.hpp>

#include "impls/fft/kernels/strides.hpp"
#include "impls/fft/variants/vkfft/arrangement.hpp"
#include "impls/fft/variants/workspace.hpp"

namespace fftarena::fft {
namespace {

void check(VkFFTResult status, const char* action) {
  if (status == VKFFT_SUCCESS) {
    return;
  }
  const std::string message =
      fmt::format("VkFFT failed at {}: {}", action, getVkFFTErrorString(status));
  if (status >= VKFFT_ERROR_UNSUPPORTED_RADIX && status <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT) {
    throw Unsupported(message);
  }
  throw std::runtime_error(message);
}

/// VkFFT works in one complex `buffer`. Out of place, a second array is its `inputBuffer`: the
/// input, but for complex-to-real, which starts in `buffer` and ends in the other.
class VkfftPlan final : public Plan {
 public:
  VkfftPlan(const Problem& problem, const Buffers& buffers, const VariantContext& context)
      : sign_(problem.norm != Problem::Norm::none ? +1 : problem.sign()),
        stream_(cuda::stream_of(*context.device)) {
    cuda::check(cudaGetDevice(&device_), "asking for the device");
    VkFFTConfiguration configuration{};
    configuration.device = &device_;
    configuration.stream = &stream_;
    configuration.num_streams = 1;
    describe(problem, buffers, configuration);
    const std::string& tables = context.settings.text("tables");
    configuration.useLUT = static_cast<int>(tables == "on") - static_cast<int>(tables == "off");

    // Where this fails, it frees what it has made.
    check(initializeVkFFT(&application_, configuration), "planning");
    owner_.reset(&application_);
    check_budget(problem, work_bytes());
  }

  void execute() override {
    VkFFTLaunchParams parameters{};
    check(VkFFTAppend(&application_, sign_, &parameters), "executing");
  }

  [[nodiscard]] Numbers metrics() const override {
    return {{"work_area_bytes", static_cast<double>(work_bytes())}};
  }

 private:
  /// VkFFT keeps pointers to both of these.
  struct Array {
    void* data = nullptr;
    pfUINT bytes = 0;
  };

  void describe(const Problem& problem, const Buffers& buffers, VkFFTConfiguration& configuration) {
    const Arrangement arrangement =
        arrange(problem, VKFFT_MAX_FFT_DIMENSIONS).value_or(Arrangement{});
    const bool works_in_input = problem.is_complex_to_real();
    Size pitch = 0;
    Size other_pitch = 0;
    for (const auto& level : arrangement.levels) {
      const pfUINT i = configuration.FFTdim++;
      pitch = works_in_input ? level.in_pitch : level.out_pitch;
      other_pitch = works_in_input ? level.out_pitch : level.in_pitch;
      configuration.size[i] = level.length;
      configuration.omitDimension[i] = level.is_transformed ? 0 : 1;
      configuration.bufferStride[i] = pitch;
      configuration.inputBufferStride[i] = problem.in_place ? 0 : other_pitch;
    }
    configuration.numberBatches = arrangement.members;
    configuration.doublePrecision = problem.precision == Precision::f64 ? 1 : 0;
    configuration.halfPrecision = problem.precision == Precision::f16 ? 1 : 0;
    configuration.normalize = problem.norm != Problem::Norm::none ? 1 : 0;
    if (problem.is_real_to_real()) {
      // It scales only an inverse, and the types 2 and 3 are each other's inverses.
      const int type = problem.type();
      (problem.is_sine() ? configuration.performDST : configuration.performDCT) =
          sign_ > 0 && (type == 2 || type == 3) ? 5 - type : type;
    } else {
      configuration.performR2C = problem.domain == Domain::real ? 1 : 0;
    }
    (sign_ < 0 ? configuration.makeForwardPlanOnly : configuration.makeInversePlanOnly) = 1;

    main_.data = works_in_input ? buffers.input : buffers.output;
    main_.bytes = arrangement.members * pitch *
                  (works_in_input ? problem.input() : problem.output()).element_bytes;
    configuration.buffer = &main_.data;
    configuration.bufferSize = &main_.bytes;
    if (!problem.in_place) {
      other_.data = works_in_input ? buffers.output : buffers.input;
      other_.bytes = arrangement.members * other_pitch *
                     (works_in_input ? problem.output() : problem.input()).element_bytes;
      configuration.isInputFormatted = 1;
      configuration.inverseReturnToInputBuffer = works_in_input ? 1 : 0;
      configuration.inputBuffer = &other_.data;
      configuration.inputBufferSize = &other_.bytes;
    }
  }

  [[nodiscard]] Size work_bytes() const {
    const VkFFTConfiguration& used = application_.configuration;
    return used.allocateTempBuffer != 0 ? static_cast<Size>(*used.tempBufferSize) : 0;
  }

  int sign_;
  CUdevice device_ = 0;
  cudaStream_t stream_;
  Array main_;
  Array other_;
  VkFFTApplication application_{};
  std::unique_ptr<VkFFTApplication, decltype(&deleteVkFFT)> owner_{nullptr, deleteVkFFT};
};

class VkfftVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "vkfft",
            .description = "VkFFT, through its CUDA back end",
            .role = Role::peer,
            .device = "cuda",
            .settings = {{.name = "tables",
                          .default_value = "auto",
                          .description = "Twiddle factors from tables; auto leaves it to VkFFT",
                          .choices = {"auto", "on", "off"}}}};
  }

  [[nodiscard]] Strings libraries() const override {
    int major = 0;
    int minor = 0;
    if (nvrtcVersion(&major, &minor) != NVRTC_SUCCESS) {
      throw std::runtime_error("NVRTC does not tell its version");
    }
    const int version = VkFFTGetVersion();
    return {{"VkFFT", fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100)},
            {"NVRTC", fmt::format("{}.{}", major, minor)}};
  }

  [[nodiscard]] Capabilities capabilities() const override {
    return {.high_rank = true, .norm = true, .real_to_real = true, .f16 = true};
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    if (problem.norm == Problem::Norm::ortho ||
        (problem.norm == Problem::Norm::forward && !problem.is_real_to_real())) {
      return "VkFFT's only scale is 1/N on an inverse transform";
    }
    if (problem.is_real_to_real() && std::ranges::min(problem.lengths()) == 1) {
      return "VkFFT skips an axis of length 1, which a DCT or DST scales";
    }
    if (problem.precision == Precision::f16 && toolkit_with_half_header().empty()) {
      return "in half precision, VkFFT needs CUDA's header cuda_fp16.h; set CUDA_HOME";
    }
    if (!arrange(problem, VKFFT_MAX_FFT_DIMENSIONS)) {
      return "VkFFT needs a stride of 1, on a real transform's last axis if there is one, and up "
             "to eight more axes that each span the one before, in the same order on both sides";
    }
    if (problem.in_place && !strided::sides_coincide(problem.input(), problem.output())) {
      return "in place, VkFFT needs each output where its input was";
    }
    if (problem.in_place && problem.is_real_to_complex() && problem.offset % 2 != 0) {
      return "in place, VkFFT needs a real array to be aligned like a complex one";
    }
    return std::nullopt;
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real();
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return std::make_unique<VkfftPlan>(problem, buffers, context);
  }
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fft::VkfftVariant>());
}
