#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>

#include "impls/nufft/variants/peers/peer_library.hpp"

namespace fftarena::nufft {
namespace {

/// The layout of the library's options.
struct Options {
  int zero_mode_first;
  std::array<int, 3> one_step_and_debugging;
  int shows_warnings;
  int threads;
  int fftw_flags;
  int sorts;
  std::array<int, 2> unused;
  double oversampling;
  std::array<int, 2> batching;
  int threads_for_atomics;
  int max_subproblem_points;
  int kernel_formula;
  /// Before 2.6 this is padding.
  int allows_small_tolerance;
  std::array<void*, 3> fftw_lock;
};

class FinufftVariant final : public Variant {
 public:
  /// With no file, it looks for the library.
  FinufftVariant(std::string name, std::string file)
      : name_(std::move(name)), file_(std::move(file)) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = name_,
            .description = "The Flatiron Institute's FINUFFT",
            .role = Role::peer,
            .settings = {oversampling_setting(),
                         {.name = "effort",
                          .default_value = "estimate",
                          .description = "How its FFTW plans when it is timed",
                          .choices = {"estimate", "measure"}},
                         {.name = "wait",
                          .default_value = "default",
                          .description = "Whether its OpenMP threads sleep between their regions",
                          .choices = {"default", "passive"},
                          .environment_variable = "OMP_WAIT_POLICY"}}};
  }

  [[nodiscard]] Strings libraries() const override {
    return peer_libraries("finufft", [&] {
      std::ignore = default_options();
      return Strings{{file_.empty() ? "FINUFFT" : name_, library().version()},
                     {vector_instructions_key, library().vector_instructions()}};
    });
  }

  [[nodiscard]] bool folds_in_working_precision() const override { return true; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    if (Refusal refusal = peer_refusal(problem)) {
      return refusal;
    }
    // Its finest grid is at least 1.25 times the modes on each axis.
    const Size cells = problem.mode_count() + problem.mode_count() * problem.rank() / 4;
    return shortage(problem.array_bytes() + cells * problem.complex_bytes(), "host",
                    available_host_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    Options options = default_options();
    options.zero_mode_first = problem.order == Order::fft ? 1 : 0;
    options.shows_warnings = 0;
    // Like 2.5, it then does its best, and the judge measures how good that is.
    options.allows_small_tolerance = 1;
    options.threads = context.threads;
    options.oversampling = oversampling(context.settings, options.oversampling);
    const bool is_tuned = context.timed && context.settings.text("effort") == "measure";
    if (is_tuned) {
      options.fftw_flags = 0;
    }
    return std::make_unique<PeerPlan<std::int64_t>>(library(), problem, buffers, &options,
                                                    is_tuned);
  }

 private:
  [[nodiscard]] const PeerLibrary& library() const {
    return library_ ? *library_ : library_.emplace("finufft", file_);
  }

  [[nodiscard]] Options default_options() const {
    return library().default_options<Options>([](const Options& options) {
      return options.sorts == 2 && options.oversampling == 0 && options.threads_for_atomics == -1 &&
             options.kernel_formula == 0 && options.fftw_lock == std::array<void*, 3>{};
    });
  }

  std::string name_;
  std::string file_;
  mutable std::optional<PeerLibrary> library_;
};

}  // namespace
}  // namespace fftarena::nufft

FFTARENA_MODULE(registry) {
  using fftarena::nufft::FinufftVariant;
  registry.add(std::make_shared<FinufftVariant>("finufft", ""));
  registry.set_loader([](const std::string& name, const std::vector<std::string>& files) {
    if (files.size() != 1) {
      throw std::runtime_error("FINUFFT is one file, such as libfinufft.so");
    }
    return std::make_shared<FinufftVariant>(name, files.front());
  });
}
