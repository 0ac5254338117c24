// This module links no shared CUDA library, so cuFINUFFT may be built for any version of CUDA.

#include <fmt/format.h>

#include <fftarena/module.hpp>

#include "impls/nufft/variants/library_variant.hpp"
#include "impls/nufft/variants/peers/peer_library.hpp"

namespace fftarena::nufft {
namespace {

/// The layout of the library's options.
struct Options {
  double oversampling;
  int method;
  int sorts;
  /// Fastest axis first.
  std::array<int, 3> bin;
  std::array<int, 3> output_bin;
  int max_subproblem_points;
  int uses_horner;
  std::array<int, 3> one_step_batching_and_device;
  void* stream;
  int zero_mode_first;
  int points_at_once;
  int debugging;
};

const PeerLibrary& library() {
  // Where pip puts the CUDA 12 libraries that the Python package is built against.
  static const PeerLibrary loaded(
      "cufinufft", "",
      {"nvidia/cuda_runtime/lib/libcudart.so.12", "nvidia/nvjitlink/lib/libnvJitLink.so.12",
       "nvidia/cufft/lib/libcufft.so.11"});
  return loaded;
}

Options default_options() {
  return library().default_options<Options>([](const Options& options) {
    return options.sorts == 1 && options.max_subproblem_points == 1024 &&
           options.uses_horner == 1 && options.stream == nullptr && options.points_at_once == 0 &&
           options.debugging == 0;
  });
}

class CufinufftVariant final : public Variant {
 public:
  explicit CufinufftVariant(int method) : method_(method) {}

  [[nodiscard]] VariantInfo info() const override {
    constexpr std::array methods{"driven by the points", "by subproblems", "driven by the output",
                                 "by block gather"};
    return {.name = fmt::format("cufinufft-m{}", method_),
            .description =
                fmt::format("The Flatiron Institute's cuFINUFFT, {}", methods.at(method_ - 1)),
            .role = Role::peer,
            .device = "cuda",
            .settings = {{.name = "kernel",
                          .default_value = "horner",
                          .description = "How it evaluates its kernel",
                          .choices = {"horner", "direct"}},
                         {.name = "sort",
                          .default_value = "on",
                          .description = "Whether method 1 sorts the points",
                          .choices = {"on", "off"}},
                         oversampling_setting()}};
  }

  [[nodiscard]] Strings libraries() const override {
    return peer_libraries("cufinufft", [] {
      default_options();
      return Strings{{"cuFINUFFT", library().version()}};
    });
  }

  [[nodiscard]] bool folds_in_working_precision() const override { return true; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (Refusal refusal = peer_refusal(problem)) {
      return refusal;
    }
    if (problem.type == Type::two && method_ > (problem.rank() == 1 ? 1 : 2)) {
      return fmt::format("this method does not interpolate in {}D", problem.rank());
    }
    if (method_ == 4 && problem.rank() != 3) {
      return "this method spreads in 3D only";
    }
    if (method_ == 4 && problem.type == Type::three) {
      return "this method needs lengths that are multiples of 8, which type 3 does not choose";
    }
    // Type 3 may choose less oversampling, and refuses too large a grid by itself.
    const auto lengths =
        problem.type == Type::three ? problem.modes : fine_grid(problem, FFTARENA_CUDA);
    const Size cells = std::accumulate(lengths.begin(), lengths.end(), Size{1}, checked_product);
    if (std::max({cells, problem.points, problem.targets}) > INT32_MAX) {
      return "it counts fine cells and points in 32 bits";
    }
    // It has a grid for each of up to 8 members, and two indices for each point.
    const Size bytes =
        cells * std::min<Size>(problem.batch, 8) * problem.complex_bytes() + 8 * problem.points;
    return with_fine_grid(
        fine_grid(problem, FFTARENA_CUDA),
        shortage(problem.array_bytes() + bytes, "device", context.device->free_bytes()));
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    Options options = default_options();
    options.method = method_;
    options.stream = context.device->stream();
    options.zero_mode_first = problem.order == Order::fft ? 1 : 0;
    options.uses_horner = context.settings.text("kernel") == "horner" ? 1 : 0;
    options.sorts = context.settings.text("sort") == "on" ? 1 : 0;
    options.oversampling = oversampling(context.settings, options.oversampling);
    return std::make_unique<PeerPlan<int>>(library(), problem, buffers, &options);
  }

 private:
  int method_;
};

}  // namespace
}  // namespace fftarena::nufft

FFTARENA_MODULE(registry) {
  for (int method = 1; method <= 4; ++method) {
    registry.add(std::make_shared<fftarena::nufft::CufinufftVariant>(method));
  }
}
