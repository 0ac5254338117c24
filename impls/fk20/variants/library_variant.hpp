#pragma once

#include <fftarena/kernels/fk20.h>
#include <fftarena/fk20/variant.hpp>

#include "impls/adapter/library_plan.hpp"

namespace fftarena::fk20 {

inline int operation_code(Operation operation) {
  return std::array{FFTARENA_FK20_STAGE, FFTARENA_FK20_PROOFS, FFTARENA_FK20_BLOBS}.at(
      static_cast<int>(operation));
}

class PlanAdapter final : public Plan {
 public:
  PlanAdapter(const Problem& problem, const VariantContext& context,
              const adapter::LibraryPlan::Create& create)
      : problem_(problem), plan_(context, create) {}

  void execute(const Buffers& buffers) override {
    adapter::check(fftarena_fk20_execute(plan_.get(), problem_.rows, buffers.input, buffers.output,
                                         plan_.stream()));
  }

  Numbers execute_in_phases(const Buffers& buffers) override {
    return problem_.operation == Operation::stage ? Numbers{}
                                                  : plan_.time_phases([&] { execute(buffers); });
  }

  [[nodiscard]] Numbers metrics() const override { return plan_.metrics(); }

 private:
  const Problem& problem_;
  adapter::LibraryPlan plan_;
};

/// A variant that calls the C interface. A baseline overrides `estimate` and `create`.
class LibraryVariant : public Variant {
 public:
  [[nodiscard]] Refusal refusal(const Problem& problem, const VariantContext& context) const final {
    // The suite has two sets of arrays.
    return adapter::refusal(context, 2 * (problem.input_bytes() + problem.output_bytes()),
                            [&](const fftarena_options* options, size_t* bytes) {
                              return estimate({problem, {}, context}, options, bytes);
                            });
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const final {
    return std::make_unique<PlanAdapter>(
        problem, context, [&](const fftarena_options* options, fftarena_plan** made) {
          return create({problem, setup, context}, options, made);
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
      problem.root = given.operation != Operation::blobs ? given.root : 0;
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
