#pragma once

#include <fftarena/array_workload.hpp>

#include "suites/fk20/scenario.hpp"

namespace fftarena::fk20 {

/// What all operations share: one input, one output, a setup, and plans that can move.
class BaseWorkload : public ArrayWorkload {
 public:
  BaseWorkload(Scenario scenario, std::uint64_t seed)
      : scenario_(std::move(scenario)), seed_(seed) {}

  [[nodiscard]] Numbers facts() const final;
  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const final;
  void prepare() final;
  [[nodiscard]] std::vector<ArraySpec> arrays() const final;
  [[nodiscard]] PlanTraits traits(const VariantBase& variant,
                                  const VariantContext& context) const final;
  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                const VariantContext& context,
                                                const ArrayPlaces& places) const final;

 protected:
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Problem& problem() const { return scenario_.problem; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  /// The name of a saved output, which says whether the setup is insecure.
  [[nodiscard]] std::filesystem::path output_file(const std::filesystem::path& stem,
                                                  const char* extension) const;

 private:
  /// The scenario has a setup by now.
  virtual void prepare_inputs() = 0;

  Scenario scenario_;
  std::uint64_t seed_;
};

}  // namespace fftarena::fk20
