#include "impls/fft/variants/fftw/fftw_variant.hpp"

namespace fftarena::fft {
namespace {

unsigned effort_flag(const VariantContext& context) {
  const std::string& effort = context.settings.text("effort");
  if (effort == "patient") {
    return FFTW_PATIENT;
  }
  return effort == "measure" || (effort == "auto" && context.timed) ? FFTW_MEASURE : FFTW_ESTIMATE;
}

}  // namespace

VariantInfo FftwLikeVariant::peer(std::string name, std::string description) {
  return {.name = std::move(name),
          .description = std::move(description),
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

Refusal FftwLikeVariant::refusal(const Problem& problem, const VariantContext& /*context*/) const {
  const bool single = problem.precision == Precision::f32;
  if (single ? library().f32.execute == nullptr : library().f64.execute == nullptr) {
    return single ? "its library has no fftwf_ functions" : "its library has no fftw_ functions";
  }
  return std::nullopt;
}

bool FftwLikeVariant::destroys_input(const Problem& problem) const {
  return problem.is_complex_to_real();
}

std::unique_ptr<Plan> FftwLikeVariant::plan(const Problem& problem, const Buffers& buffers,
                                            const VariantContext& context) const {
  const Size threads =
      context.settings.number("threads", worthwhile_threads(problem, context.threads));
  const unsigned flags =
      effort_flag(context) | (problem.may_destroy_input ? FFTW_DESTROY_INPUT : 0);
  const double seconds = context.planning_budget > 0 ? context.planning_budget : FFTW_NO_TIMELIMIT;
  return make_fftw_plan(library(), problem, buffers, {flags, static_cast<int>(threads), seconds});
}

}  // namespace fftarena::fft
