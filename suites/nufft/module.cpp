#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/suite.hpp>

#include "reference/nufft/tight_transform.hpp"
#include "suites/nufft/judge.hpp"
#include "suites/nufft/presets.hpp"
#include "suites/nufft/python_variant.hpp"
#include "suites/nufft/workload.hpp"

namespace fftarena::nufft {
namespace {

Scenario read_case(const std::string& text, const Files& files, Precision precision) {
  try {
    return make_scenario(parse_notation(text), files, precision);
  } catch (const UsageError& error) {
    refuse_case(text, error);
  }
}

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
            "order (centred, fft) and units (radians, grid). Only modes is required.",
        .examples = {{"modes=128x128,points=1e5", "Type 1, from points to modes"},
                     {"type=2,modes=64x64,dist=radial,batch=8",
                      "From modes to radial spokes, for 8 coils"},
                     {"type=3,modes=1000,tol=1e-4", "From points to other points, to four digits"}},
        .table_phases = {phase::set_points}};
  }

  [[nodiscard]] Strings libraries() const override {
    return {{"FFTW", reference::nufft::fftw_release()}};
  }

  [[nodiscard]] std::vector<PresetEntry> preset(const std::string& name) const override {
    return preset_entries(name);
  }

  [[nodiscard]] std::vector<Case> resolve(const std::string& text,
                                          const std::vector<Precision>& precisions,
                                          const SuiteContext& context) const override {
    const Files files(context.inputs);
    std::vector<Case> cases;
    for (const Precision precision : real_precisions(precisions, files.precision())) {
      const Scenario scenario = read_case(text, files, precision);
      const Size bytes = host_bytes_needed(scenario.problem);
      // A case that exceeds the host's memory will be refused, so do not scan its files.
      if (bytes <= total_host_bytes()) {
        files.check_values(scenario.problem);
      }
      cases.push_back({to_string(scenario), precision, bytes});
    }
    return cases;
  }

  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision precision,
                                                   const SuiteContext& context) const override {
    Files files(context.inputs);
    Scenario scenario = read_case(key, files, precision);
    return make_workload(std::move(scenario), std::move(files), context.seed);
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
