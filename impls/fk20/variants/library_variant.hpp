#pragma once

#include <fftarena/kernels/fk20.h>
#include <fftarena/fk20/variant.hpp>

#include "impls/adapter/library_plan.hpp"

namespace fftarena::fk20 {

inline int operation_code(Operation operation) {
  return std::array{FFTARENA_FK20_STAGE, FFTARENA_FK20_PROOFS, FFTARENA_FK20_BLOBS,
                    FFTARENA_FK20_BLOBS, FFTARENA_FK20_VERIFY}
      .at(static_cast<int>(operation));
}

class PlanAdapter final : public Plan {
 public:
  PlanAdapter(const Problem& problem, const VariantContext& context, bool waits,
              const adapter::LibraryPlan::Create& create)
      : problem_(problem), waits_(waits), plan_(context, create) {}

  void execute(const Buffers& buffers) override {
    if (problem_.operation == Operation::verify) {
      verify(buffers);
      return;
    }
    if (problem_.operation == Operation::recover) {
      adapter::check(fftarena_fk20_recover(plan_.get(), problem_.rows, std::ssize(cell_indices_),
                                           cell_indices_.data(), buffers.input, buffers.output,
                                           plan_.stream()));
    } else {
      adapter::check(fftarena_fk20_execute(plan_.get(), problem_.rows, buffers.input,
                                           buffers.output, plan_.stream()));
    }
    if (waits_) {
      adapter::check(fftarena_plan_wait(plan_.get(), plan_.stream()));
    }
  }

  Numbers execute_in_phases(const Buffers& buffers) override {
    return problem_.operation == Operation::stage ? Numbers{}
                                                  : plan_.time_phases([&] { execute(buffers); });
  }

  [[nodiscard]] Numbers metrics() const override { return plan_.metrics(); }

 private:
  /// A malformed batch is one that fails.
  void verify(const Buffers& buffers) {
    const CellBatch batch(buffers.input, problem_.batch_cells);
    const fftarena_status status = fftarena_fk20_verify(
        plan_.get(), problem_.batch_cells, batch.commitments, batch.cell_indices, batch.cells,
        batch.proofs, static_cast<int*>(buffers.output), plan_.stream());
    adapter::check(status == FFTARENA_INVALID_ARGUMENT ? FFTARENA_SUCCESS : status);
  }

  const Problem& problem_;
  bool waits_;
  std::vector<std::uint64_t> cell_indices_ = problem_.cell_indices();
  adapter::LibraryPlan plan_;
};

/// A variant that calls the C interface. A baseline overrides `estimate` and `create`.
class LibraryVariant : public Variant {
 public:
  [[nodiscard]] Capabilities capabilities() const override {
    return {.recover = true, .verify = true};
  }

  [[nodiscard]] bool takes_host_buffers(const Problem& problem,
                                        const VariantContext& context) const final {
    return problem.operation == Operation::verify ||
           (problem.has_blobs() && has_setting("arrays") &&
            context.settings.text("arrays") == "host");
  }

  [[nodiscard]] Refusal refusal(const Problem& problem, const VariantContext& context) const final {
    // The suite has two sets of arrays.
    return adapter::refusal(context, 2 * (problem.input_bytes() + problem.output_bytes()),
                            [&](const fftarena_options* options, size_t* bytes) {
                              return estimate(arguments_for(problem, {}, context), options, bytes);
                            });
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const final {
    return std::make_unique<PlanAdapter>(
        problem, context, takes_host_buffers(problem, context),
        [&](const fftarena_options* options, fftarena_plan** made) {
          return create(arguments_for(problem, setup, context), options, made);
        });
  }

 protected:
  struct Arguments {
    Arguments(const Problem& given, const Setup& setup, const VariantContext& context)
        : source(given) {
      problem.struct_size = sizeof(problem);
      problem.backend = adapter::backend_of(context);
      problem.operation = operation_code(given.operation);
      problem.max_rows = given.rows;
      problem.root = given.has_blobs() ? 0 : given.root;
      if (given.operation == Operation::stage) {
        problem.length = given.length;
      } else {
        problem.g1_monomial = setup.g1_power_bytes.data();
        problem.g1_count = std::ssize(setup.g1_power_bytes) / compressed_bytes;
      }
      if (given.operation == Operation::proofs) {
        problem.coefficients = given.coefficients();
        problem.cell = given.cell;
      }
      if (given.operation == Operation::verify) {
        problem.max_rows = std::max<Size>(given.batch_cells, 1);
        problem.g2_monomial = setup.g2_power_bytes.data();
        problem.g2_count = std::ssize(setup.g2_power_bytes) / (2 * compressed_bytes);
      }
      tuning.struct_size = sizeof(tuning);
      tuning.max_table_bytes = context.settings.number("tables", 0);
    }

    const Problem& source;
    fftarena_fk20_problem problem{};
    fftarena_fk20_tuning tuning{};
  };

  static Setting tables_setting(const std::string& by_default) {
    return {.name = "tables",
            .default_value = "auto",
            .description = "The most bytes for the setup's multiples; auto is up to " + by_default,
            .choices = {"auto"},
            .maximum = Size{1} << 40};
  }

 private:
  [[nodiscard]] bool has_setting(const std::string& name) const {
    return std::ranges::count(info().settings, name, &Setting::name) > 0;
  }

  [[nodiscard]] Arguments arguments_for(const Problem& problem, const Setup& setup,
                                        const VariantContext& context) const {
    Arguments arguments(problem, setup, context);
    if (has_setting("lanes")) {
      arguments.tuning.lanes = context.settings.number("lanes", 0);
    }
    return arguments;
  }

  virtual fftarena_status estimate(const Arguments& arguments, const fftarena_options* options,
                                   size_t* bytes) const {
    return fftarena_fk20_estimate(&arguments.problem, options, &arguments.tuning, bytes);
  }

  virtual fftarena_status create(const Arguments& arguments, const fftarena_options* options,
                                 fftarena_plan** made) const {
    return fftarena_fk20_plan(&arguments.problem, options, &arguments.tuning, made);
  }
};

}  // namespace fftarena::fk20
