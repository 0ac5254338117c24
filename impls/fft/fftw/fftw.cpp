#include <fftw3.h>

#include "impls/fft/common/fftw_plan.hpp"
#include "impls/fft/variants.hpp"

namespace fftarena::fft {
namespace {

unsigned effort_flag(const VariantContext& context) {
  const std::string& effort = context.settings.text("effort");
  if (effort == "patient") {
    return FFTW_PATIENT;
  }
  return effort == "measure" || (effort == "auto" && context.timed) ? FFTW_MEASURE : FFTW_ESTIMATE;
}

class FftwVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "fftw",
            .description = "FFTW 3, threaded",
            .role = Role::peer,
            .settings = {{.name = "effort",
                          .default_value = "auto",
                          .description = "auto is estimate in verify, and measure in run",
                          .choices = {"auto", "estimate", "measure", "patient"}},
                         {.name = "threads",
                          .default_value = "auto",
                          .description = "auto is one for each 8192 points, up to --threads",
                          .choices = {"auto"},
                          .maximum = 4096}}};
  }

  [[nodiscard]] Strings libraries() const override { return fftw_libraries(); }

  [[nodiscard]] Refusal refusal(const Problem& /*problem*/,
                                const VariantContext& /*context*/) const override {
    return std::nullopt;
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real();
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    const Size threads =
        context.settings.number("threads", worthwhile_threads(problem, context.threads));
    const unsigned flags =
        effort_flag(context) | (problem.may_destroy_input ? FFTW_DESTROY_INPUT : 0);
    return make_fftw_plan(problem, buffers, flags, static_cast<int>(threads));
  }
};

}  // namespace

std::shared_ptr<Variant> make_fftw() {
  return std::make_shared<FftwVariant>();
}

}  // namespace fftarena::fft
