#include <fftarena/module.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/suite.hpp>

#include "suites/fk20/judge.hpp"
#include "suites/fk20/presets.hpp"
#include "suites/fk20/python_variant.hpp"
#include "suites/fk20/workload.hpp"

namespace fftarena::fk20 {
namespace {

class Fk20Suite final : public python::Suite {
 public:
  [[nodiscard]] SuiteInfo info() const override {
    return {.name = "fk20",
            .description = "KZG proofs by FFTs over BLS12-381's G1, and Ethereum's blobs",
            .input_names = {"blobs", "setup"},
            .notation =
                "KEY=VALUE, joined by commas. op=blobs takes count; op=recover takes count and "
                "missing (scattered, first, last, odd, one, none); op=verify takes count and "
                "columns; op=proofs takes coefficients, "
                "cell, rows and root (5, 7); op=stage takes length, rows and root.",
            .examples = {{"op=blobs,count=4", "The cells and proofs of four of Ethereum's blobs"},
                         {"op=verify,count=4,columns=8",
                          "Whether eight cells of each of four blobs are right"},
                         {"op=proofs,coefficients=256,cell=16", "All proofs of one polynomial"},
                         {"op=stage,length=128,rows=16", "The FFTs over G1 alone"}}};
  }

  [[nodiscard]] Strings libraries() const override { return {{"blst", FFTARENA_BLST_VERSION}}; }

  [[nodiscard]] std::vector<PresetEntry> preset(const std::string& name) const override {
    return preset_entries(name);
  }

  /// Its results are exact, whichever precisions are asked for.
  [[nodiscard]] std::vector<Case> resolve(const std::string& text,
                                          const std::vector<Precision>& /*precisions*/,
                                          const SuiteContext& context) const override {
    try {
      const Scenario scenario = read_scenario(text, context.inputs);
      return {{scenario.key, Precision::exact, host_bytes_needed(scenario.problem)}};
    } catch (const UsageError& error) {
      if (text.empty()) {
        throw;
      }
      refuse_case(text, error);
    }
  }

  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision /*precision*/,
                                                   const SuiteContext& context) const override {
    Scenario scenario = read_scenario(key, context.inputs);
    const bool verifies = scenario.problem.operation == Operation::verify;
    return (verifies ? make_verifying_workload : make_proving_workload)(std::move(scenario),
                                                                        context.seed);
  }

  [[nodiscard]] std::shared_ptr<const VariantBase> wrap(
      std::shared_ptr<const python::Code> code) const override {
    return python_variant(std::move(code));
  }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add_suite(std::make_shared<fftarena::fk20::Fk20Suite>());
}
