#include "suites/fk20/workload.hpp"

#include <utility>

#include <fftarena/byte_files.hpp>
#include <fftarena/fk20/variant.hpp>
#include <fftarena/fk20/work.hpp>
#include <fftarena/mirrored_buffer.hpp>

#include "suites/fk20/judge.hpp"
#include "suites/fk20/walk.hpp"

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

class Fk20Workload final : public ArrayWorkload {
 public:
  Fk20Workload(Scenario scenario, std::uint64_t seed)
      : scenario_(std::move(scenario)), seed_(seed) {}

  [[nodiscard]] Numbers facts() const override {
    Numbers result{{"length", static_cast<double>(problem_.length)},
                   {"rows", static_cast<double>(problem_.rows)},
                   {"products", work::min_products(problem_)}};
    if (problem_.operation != Operation::stage) {
      result["insecure_setup"] = !scenario_.setup || scenario_.setup->secret ? 1 : 0;
    }
    return result;
  }

  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const override {
    if (Refusal refusal = dynamic_cast<const Variant&>(variant).refusal(problem_, context)) {
      return refusal;
    }
    if (Refusal refusal = mirror_refusal(context.device,
                                         2 * (problem_.input_bytes() + problem_.output_bytes()))) {
      return refusal;
    }
    return shortage(host_bytes_needed(problem_), "host", available_host_bytes());
  }

  void prepare() override {
    if (!scenario_.setup) {
      scenario_.setup = problem_.operation == Operation::stage ? std::make_shared<KnownSetup>()
                                                               : insecure_setup(problem_);
    }
    main_ = judge_of(make_instance(scenario_, seed_, Input::main));
    second_ = judge_of(make_instance(scenario_, seed_, Input::other));
    for (Size kind = 0; kind < hard_kinds; kind += problem_.rows) {
      hard_inputs_.push_back(
          {problem_.operation == Operation::stage ? "special points" : "special polynomials",
           input_of(judge_of(make_hard_instance(scenario_, seed_, kind)))});
    }
  }

  [[nodiscard]] std::vector<ArraySpec> arrays() const override {
    return {{"input", Use::input, problem_.input_bytes()},
            {"output", Use::output, problem_.output_bytes()}};
  }

  [[nodiscard]] PlanTraits traits(const VariantBase& /*variant*/,
                                  const VariantContext& context) const override {
    PlanTraits traits = resident_traits(context, problem_.input_bytes() + problem_.output_bytes());
    traits.work = {{product_ceiling, work::min_products(problem_)}};
    traits.is_movable = true;
    return traits;
  }

  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                const VariantContext& context,
                                                const ArrayPlaces& /*places*/) const override {
    return wrap_plan<MovingPlan>(dynamic_cast<const Variant&>(variant).plan(
        problem_, scenario_.setup->for_variants, context));
  }

  [[nodiscard]] TrialInput main_input() const override { return input_of(main_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(second_); }
  [[nodiscard]] std::vector<HardInput> hard_inputs() const override { return hard_inputs_; }

  /// A plan has passed both inputs by now, so the right outputs for both are known.
  TrialInput fresh_input() override {
    if (!walk_) {
      fresh_ = judge_of(main_->instance());
      walk_.emplace(problem_, main_->instance(), second_->instance());
    }
    walk_->advance(fresh_->instance());
    return input_of(fresh_);
  }

  [[nodiscard]] std::filesystem::path save_output(
      HostArrays arrays, const std::filesystem::path& stem) const override {
    const GuardedBuffer& output = arrays.back();
    const bool is_insecure = scenario_.setup->secret.has_value();
    const bool is_raw = problem_.operation == Operation::blobs;
    std::filesystem::path file =
        stem.string() + (is_insecure ? ".insecure" : "") + (is_raw ? ".bin" : ".npy");
    if (is_raw) {
      write_raw_bytes(file, std::span(output.data(), output.bytes()));
    } else {
      const auto points = compressed_points(problem_, output);
      write_npy_bytes(file, {problem_.rows, problem_.length, compressed_bytes},
                      std::as_bytes(std::span(points)));
    }
    return file;
  }

 private:
  [[nodiscard]] std::shared_ptr<Judge> judge_of(Instance instance) const {
    return std::make_shared<Judge>(scenario_, seed_, std::move(instance));
  }

  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  std::uint64_t seed_;
  std::shared_ptr<Judge> main_;
  std::shared_ptr<Judge> second_;
  std::vector<HardInput> hard_inputs_;
  std::shared_ptr<Judge> fresh_;
  std::optional<Walk> walk_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Scenario scenario, std::uint64_t seed) {
  return std::make_unique<Fk20Workload>(std::move(scenario), seed);
}

}  // namespace fftarena::fk20
