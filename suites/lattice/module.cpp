#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/suite.hpp>

#include "reference/lattice/phase.hpp"
#include "suites/lattice/judge.hpp"
#include "suites/lattice/part.hpp"
#include "suites/lattice/presets.hpp"
#include "suites/lattice/python_variant.hpp"
#include "suites/lattice/workload.hpp"

namespace fftarena::lattice {
namespace {

Scenario read_case(const std::string& text, const Files& files, Precision precision) {
  try {
    return make_scenario(parse_notation(text), files, precision);
  } catch (const UsageError& error) {
    refuse_case(text, error);
  }
}

class LatticeSuite final : public python::Suite {
 public:
  [[nodiscard]] SuiteInfo info() const override {
    return {
        .name = "lattice",
        .description = "Spatially variant lattices, from a unit cell and wave vectors",
        .input_names = {"cell", "waves", "period", "fill"},
        .options = {{.name = "outputs",
                     .default_value = "field",
                     .description = "What --save-output keeps: the field, or all arrays",
                     .choices = {"field", "all"}},
                    {.name = "formats",
                     .default_value = "npy",
                     .description =
                         "What it writes besides .npy: the solids as STL, the field as VTI",
                     .choices = {"npy", "stl", "vti", "stl,vti", "vti,stl"}}},
        .notation =
            "KEY=VALUE, joined by commas: grid (ZxYxX, or one length), order (1 to 5), kind "
            "(normal, bend, round, twist), period (uniform, varying, a length), cell (strut, "
            "gyroid, schwarz-p, schwarz-d), upsample, axis, spacing, q, iso, band, range and fill.",
        .examples = {
            {"grid=64", "A bent lattice of struts on 64 x 64 x 64 nodes"},
            {"grid=33x40x57,kind=twist,cell=gyroid", "A twisted gyroid on unequal sides"}}};
  }

  [[nodiscard]] Strings libraries() const override {
    return {{"FFTW", reference::lattice::fftw_release()}};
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
      cases.push_back({to_string(scenario), precision, host_bytes_needed(scenario.problem)});
    }
    // A case that cannot fit in memory is refused anyway, so its files need not be read.
    if (std::ranges::any_of(cases,
                            [](const Case& c) { return c.host_bytes <= total_host_bytes(); })) {
      files.check_values();
    }
    if (has_format(context, "stl")) {
      check_mesher();
    }
    return cases;
  }

  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision precision,
                                                   const SuiteContext& context) const override {
    Files files(context.inputs);
    const Scenario scenario = read_case(key, files, precision);
    return make_workload(scenario, std::move(files), context);
  }

  [[nodiscard]] std::shared_ptr<const VariantBase> wrap(
      std::shared_ptr<const python::Code> code) const override {
    return python_variant(std::move(code));
  }
};

}  // namespace
}  // namespace fftarena::lattice

FFTARENA_MODULE(registry) {
  registry.add_suite(std::make_shared<fftarena::lattice::LatticeSuite>());
}
