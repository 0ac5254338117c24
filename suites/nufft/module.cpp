#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/suite.hpp>

#include "reference/nufft/tight_transform.hpp"
#include "suites/nufft/advise/command.hpp"
#include "suites/nufft/judge.hpp"
#include "suites/nufft/presets.hpp"
#include "suites/nufft/python_variant.hpp"
#include "suites/nufft/workload.hpp"

namespace fftarena::nufft {
namespace {

/// A case with its files.
class Given {
 public:
  Given(const std::string& text, const Strings& paths)
      : text_(text),
        notation_(naming_the_case([&] { return parse_notation(text); })),
        files_(paths,
               notation_.modes ? std::optional<int>(notation_.modes->size()) : std::nullopt) {}

  [[nodiscard]] const Files& files() const { return files_; }

  [[nodiscard]] Scenario scenario(Precision precision) const {
    return naming_the_case([&] { return make_scenario(notation_, files_, precision); });
  }

  [[nodiscard]] std::vector<std::string> warnings(const Problem& problem) const {
    const auto warning = files_.points && !notation_.units && problem.type != Type::three
                             ? files_.points->units_warning(problem)
                             : std::nullopt;
    return warning ? std::vector{*warning} : std::vector<std::string>();
  }

 private:
  template <class Read>
  std::invoke_result_t<Read> naming_the_case(const Read& read) const {
    try {
      return read();
    } catch (const UsageError& error) {
      refuse_case(text_, error);
    }
  }

  std::string text_;
  Notation notation_;
  Files files_;
};

class NufftSuite final : public python::Suite {
 public:
  [[nodiscard]] SuiteInfo info() const override {
    return {
        .name = "nufft",
        .description = "Nonuniform transforms of types 1 to 3, in 1 to 3 dimensions",
        .input_names = {"points", "values", "targets"},
        .notation =
            "KEY=VALUE, joined by commas: type (1, 2, 3, spread, interp), modes (a shape), points, "
            "targets, tol, dist (uniform, clustered, radial, spiral, coincident), sign, batch, "
            "order (centred, fft) and units (radians, cycles, grid). Only modes is required.",
        .examples = {{"modes=128x128,points=1e5", "Type 1, from points to modes"},
                     {"type=2,modes=64x64,dist=radial,batch=8",
                      "From modes to radial spokes, for 8 coils"},
                     {"type=3,modes=1000,tol=1e-4", "From points to other points, to four digits"},
                     {"modes=128x128,tol=1e-2..1e-6", "The same case at five tolerances"}},
        .table_phases = {phase::set_points}};
  }

  [[nodiscard]] Strings libraries() const override {
    return {{"FFTW", reference::nufft::fftw_release()}};
  }

  [[nodiscard]] std::vector<PresetEntry> preset(const std::string& name) const override {
    return preset_entries(name);
  }

  [[nodiscard]] std::optional<Sweep> sweep(const std::string& text) const override try {
    const std::vector<std::string> cases = expand_tolerances(text);
    if (cases.empty()) {
      return std::nullopt;
    }
    return Sweep{std::ssize(cases), [cases](Size index) { return cases[index]; }};
  } catch (const UsageError& error) {
    refuse_case(text, error);
  }

  [[nodiscard]] std::vector<Command> commands() const override { return {advise_command()}; }

  [[nodiscard]] std::vector<Case> resolve(const std::string& text,
                                          const std::vector<Precision>& precisions,
                                          const SuiteContext& context) const override {
    const Given given(text, context.inputs);
    std::vector<Case> cases;
    for (const Precision precision : real_precisions(precisions, given.files().precision())) {
      const Scenario scenario = given.scenario(precision);
      const Size bytes = host_bytes_needed(scenario.problem);
      cases.push_back({to_string(scenario), precision, bytes});
      // A case that exceeds the host's memory will be refused, so do not scan its files.
      if (bytes <= total_host_bytes()) {
        given.files().check_values(scenario.problem);
        cases.back().warnings = given.warnings(scenario.problem);
      }
    }
    return cases;
  }

  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision precision,
                                                   const SuiteContext& context) const override {
    const Given given(key, context.inputs);
    return make_workload(given.scenario(precision), given.files(), context.seed);
  }

  [[nodiscard]] std::shared_ptr<const VariantBase> wrap(
      std::shared_ptr<const python::Code> code) const override {
    return python_variant(std::move(code));
  }
};

}  // namespace
}  // namespace fftarena::nufft

FFTARENA_MODULE(registry) {
  registry.add_suite(std::make_shared<fftarena::nufft::NufftSuite>());
}
