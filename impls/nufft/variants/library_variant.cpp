#include "impls/nufft/variants/library_variant.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "impls/adapter/library_plan.hpp"

namespace fftarena::nufft {
namespace {

fftarena_nufft_problem describe(const Problem& problem, int backend) {
  fftarena_nufft_problem result{
      .struct_size = sizeof(result),
      .backend = backend,
      .precision = adapter::precision_code(problem.precision),
      .type = FFTARENA_NUFFT_TYPE1 + static_cast<int>(problem.type),
      .rank = problem.rank(),
      .modes = {},
      .points = problem.points,
      .targets = problem.targets,
      .batch = problem.batch,
      .tolerance = problem.tolerance,
      .sign = problem.sign,
      .order = problem.order == Order::fft ? FFTARENA_NUFFT_FFT_ORDER : FFTARENA_NUFFT_CENTRED};
  std::ranges::copy(problem.modes, result.modes);
  return result;
}

/// A variant that lacks the setting `widening` does not widen its kernel.
fftarena_nufft_tuning tuning_of(const VariantInfo& info, const VariantContext& context) {
  Strings words;
  std::map<std::string, int> numbers;
  for (const Setting& setting : info.settings) {
    words[setting.name] = context.settings.text(setting.name);
    numbers[setting.name] = static_cast<int>(context.settings.number(setting.name, 0));
  }
  std::map<std::string, int> ffts{{"pruned", FFTARENA_NUFFT_ON},
                                  {"whole", FFTARENA_NUFFT_OFF},
                                  {"fused", FFTARENA_NUFFT_FUSED}};
  const int sort = words["sort"] == "on" ? FFTARENA_NUFFT_ON : 0;
  return {
      .struct_size = sizeof(fftarena_nufft_tuning),
      .bin = numbers["bin"],
      .subproblem = numbers["subproblem"],
      .rows = numbers["rows"],
      .groups = numbers["groups"],
      .sort = words["sort"] == "off" ? FFTARENA_NUFFT_OFF : sort,
      .prune = ffts[words["fft"]],
      .tune_seconds = 1,
      .widening = words["widening"] == "auto" || numbers["widening"] > 0 ? numbers["widening"] : -1,
      .members = numbers["members"],
      .vector_bytes = numbers["vectors"]};
}

/// Calls the interface's `estimate` or `plan`, with the variant's settings as the tuning.
template <class Function, class Result>
fftarena_status call(const Function& function, const Problem& problem, const VariantInfo& info,
                     const VariantContext& context, fftarena_options options, Result* result) {
  const fftarena_nufft_tuning tuning = tuning_of(info, context);
  const bool has_effort = std::ranges::count(info.settings, "effort", &Setting::name) > 0;
  options.tune = has_effort && context.settings.text("effort") == "estimate" ? 0 : options.tune;
  const fftarena_nufft_problem described = describe(problem, adapter::backend_of(context));
  return function(&described, &options, &tuning, result);
}

class AdaptedPlan final : public Plan {
 public:
  AdaptedPlan(const Problem& problem, const Buffers& buffers, const VariantContext& context,
              const adapter::LibraryPlan::Create& create)
      : problem_(problem), buffers_(buffers), plan_(context, create) {}

  void set_points() override {
    const auto set = [](const Coordinates& axes, Size count) -> fftarena_nufft_points {
      return {sizeof(fftarena_nufft_points), count, {axes[0], axes[1], axes[2]}, 1};
    };
    const auto points = set(buffers_.points, problem_.points);
    const auto targets = set(buffers_.targets, problem_.targets);
    adapter::check(fftarena_nufft_set_points(
        plan_.get(), &points, problem_.type == Type::three ? &targets : nullptr, plan_.stream()));
    plan_.provide_workspace();
  }

  void execute() override {
    adapter::check(
        fftarena_nufft_execute(plan_.get(), buffers_.input, buffers_.output, plan_.stream()));
  }

  Numbers execute_in_phases() override {
    return plan_.time_phases([this] { execute(); });
  }

  [[nodiscard]] Numbers metrics() const override { return plan_.metrics(); }

 private:
  const Problem& problem_;
  Buffers buffers_;
  adapter::LibraryPlan plan_;
};

}  // namespace

Strings LibraryVariant::libraries() const {
  if (!info_.device.empty()) {
    return adapter::cufft_version();
  }
  const char* version = nullptr;
  adapter::check(fftarena_nufft_fftw_version(&version));
  return {{"FFTW", version}};
}

Refusal LibraryVariant::refusal(const Problem& problem, const VariantContext& context) const {
  const int backend = adapter::backend_of(context);
  fftarena_status status = FFTARENA_UNSUPPORTED;
  const Refusal refusal =
      adapter::refusal(context, problem.array_bytes(), [&](const auto* options, size_t* bytes) {
        return status = call(estimate, problem, info_, context, *options, bytes);
      });
  const auto grid = fine_grid(problem, backend, tuning_of(info_, context).widening);
  if (status == FFTARENA_SUCCESS) {
    return with_fine_grid(grid, refusal);
  }
  // A grid past the library's limits fits no memory either, and that is the more useful reason.
  const double bytes = std::accumulate(
      grid.begin(), grid.end(), static_cast<double>(problem.complex_bytes()), std::multiplies<>());
  const Refusal lack = adapter::memory_refusal(context, static_cast<Size>(std::min(bytes, 0x1p62)));
  return lack ? with_fine_grid(grid, lack) : refusal;
}

std::unique_ptr<Plan> LibraryVariant::plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const {
  return std::make_unique<AdaptedPlan>(
      problem, buffers, context, [&](const auto* options, fftarena_plan** made) {
        return call(make_plan, problem, info_, context, *options, made);
      });
}

Setting count_setting(const char* name, const char* description, Size maximum) {
  return {name, "auto", description, {"auto"}, maximum};
}

Setting bin_setting(Size maximum) {
  return count_setting("bin", "The cells along each axis of a bin", maximum);
}

Setting subproblem_setting() {
  return count_setting("subproblem", "The maximum points for one block or thread", 1 << 20);
}

Setting members_setting() {
  return count_setting("members", "The most members of a batch that go at once", 256);
}

Setting widening_setting() {
  return {"widening",
          "auto",
          "The cells by which the kernel is widened, for a smaller fine grid",
          {"auto", "0"},
          4};
}

std::vector<Size> fine_grid(const Problem& problem, int backend, Size widening) {
  fftarena_nufft_tuning tuning{};
  tuning.struct_size = sizeof(tuning);
  tuning.widening = widening;
  const fftarena_nufft_problem described = describe(problem, backend);
  std::vector<Size> lengths(problem.rank());
  adapter::check(fftarena_nufft_fine_grid(&described, &tuning, lengths.data()));
  return lengths;
}

Refusal with_fine_grid(const std::vector<Size>& lengths, const Refusal& refusal) {
  if (!refusal) {
    return std::nullopt;
  }
  return fmt::format("with a fine grid of {}, {}", fmt::join(lengths, "x"), *refusal);
}

}  // namespace fftarena::nufft
