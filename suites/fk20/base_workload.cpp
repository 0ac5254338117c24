#include "suites/fk20/base_workload.hpp"

#include <fftarena/fk20/variant.hpp>
#include <fftarena/fk20/work.hpp>
#include <fftarena/mirrored_buffer.hpp>

#include "suites/fk20/judge.hpp"

namespace fftarena::fk20 {
namespace {

/// Passes a variant's plan the buffers from the latest `move_to`.
class MovingPlan final : public SuitePlan {
 public:
  explicit MovingPlan(std::unique_ptr<Plan> plan) : plan_(std::move(plan)) {}

  void move_to(const ArrayPlaces& places) override {
    buffers_ = {places.front().pointer, places.back().pointer};
  }
  void execute() override { plan_->execute(buffers_); }
  Numbers execute_in_phases() override { return plan_->execute_in_phases(buffers_); }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  std::unique_ptr<Plan> plan_;
  Buffers buffers_;
};

}  // namespace

Numbers BaseWorkload::facts() const {
  Numbers result{{"length", static_cast<double>(problem().length)},
                 {"rows", static_cast<double>(problem().rows)},
                 {"products", work::min_products(problem())}};
  if (problem().operation != Operation::stage) {
    result["insecure_setup"] = !scenario_.setup || scenario_.setup->secret ? 1 : 0;
  }
  if (problem().operation == Operation::verify) {
    result["cells"] = static_cast<double>(problem().batch_cells);
  }
  return result;
}

Refusal BaseWorkload::refusal(const VariantBase& variant, const VariantContext& context) const {
  const auto& own = dynamic_cast<const Variant&>(variant);
  if (problem().operation == Operation::recover && !own.capabilities().recover) {
    return "it recovers no cells (the capability recover)";
  }
  if (problem().operation == Operation::verify && !own.capabilities().verify) {
    return "it verifies no cells (the capability verify)";
  }
  if (Refusal refusal = own.refusal(problem(), context)) {
    return refusal;
  }
  if (Refusal refusal = mirror_refusal(context.device,
                                       2 * (problem().input_bytes() + problem().output_bytes()))) {
    return refusal;
  }
  return shortage(host_bytes_needed(problem()), "host", available_host_bytes());
}

void BaseWorkload::prepare() {
  if (!scenario_.setup) {
    scenario_.setup = problem().operation == Operation::stage ? std::make_shared<KnownSetup>()
                                                              : insecure_setup(problem());
  }
  prepare_inputs();
}

std::vector<ArraySpec> BaseWorkload::arrays() const {
  return {{"input", Use::input, problem().input_bytes()},
          {"output", Use::output, problem().output_bytes()}};
}

PlanTraits BaseWorkload::traits(const VariantBase& variant, const VariantContext& context) const {
  const bool is_on_host =
      dynamic_cast<const Variant&>(variant).takes_host_buffers(problem(), context);
  PlanTraits traits = resident_traits(is_on_host ? VariantContext{} : context,
                                      problem().input_bytes() + problem().output_bytes());
  if (is_on_host && context.device != nullptr) {
    traits.residence = Residence::pinned_host;
  }
  traits.work = {{product_ceiling, work::min_products(problem())}};
  traits.is_movable = true;
  return traits;
}

std::unique_ptr<SuitePlan> BaseWorkload::plan(const VariantBase& variant,
                                              const VariantContext& context,
                                              const ArrayPlaces& /*places*/) const {
  return wrap_plan<MovingPlan>(dynamic_cast<const Variant&>(variant).plan(
      problem(), scenario_.setup->for_variants, context));
}

std::filesystem::path BaseWorkload::output_file(const std::filesystem::path& stem,
                                                const char* extension) const {
  return stem.string() + (scenario_.setup->secret ? ".insecure" : "") + extension;
}

}  // namespace fftarena::fk20
