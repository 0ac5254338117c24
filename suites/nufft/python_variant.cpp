#include "suites/nufft/python_variant.hpp"

#include <fftarena/nufft/variant.hpp>

#include "suites/nufft/scenario.hpp"

namespace fftarena::nufft {
namespace {

class PythonPlan final : public Plan {
 public:
  explicit PythonPlan(std::unique_ptr<python::Plan> plan) : plan_(std::move(plan)) {}

  void set_points() override { plan_->set_up(); }
  void execute() override { plan_->execute(); }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  std::unique_ptr<python::Plan> plan_;
};

python::Arrays python_arrays(const Problem& problem, const Buffers& buffers) {
  const auto values = [&](const void* data, std::vector<Size> shape) {
    if (problem.batch > 1) {
      shape.insert(shape.begin(), problem.batch);
    }
    return python::Array{data, python::dtype(problem.precision, true), shape};
  };
  const std::vector<Size> inputs{problem.input_count()};
  const std::vector<Size> outputs{problem.output_count()};
  python::Arrays arrays{
      {"input", values(buffers.input, problem.spreads() ? inputs : problem.modes)},
      {"output", values(buffers.output, problem.interpolates() ? outputs : problem.modes)}};
  const std::string real = python::dtype(problem.precision, false);
  for (int axis = 0; axis < problem.rank(); ++axis) {
    arrays["points." + std::to_string(axis)] = {buffers.points[axis], real, {problem.points}};
    if (problem.type == Type::three) {
      arrays["targets." + std::to_string(axis)] = {buffers.targets[axis], real, {problem.targets}};
    }
  }
  return arrays;
}

class PythonVariant final : public python::Wrapper<Variant, Problem> {
 public:
  using Wrapper::Wrapper;

  [[nodiscard]] bool folds_in_working_precision() const override {
    return code().declares("folds_in_working_precision");
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    python::Facts facts{{"type", to_string(problem.type)},
                        {"modes", problem.modes},
                        {"points", problem.points},
                        {"targets", problem.targets},
                        {"batch", problem.batch},
                        {"tol", problem.tolerance},
                        {"sign", Size{problem.sign}},
                        {"order", std::string(problem.order == Order::fft ? "fft" : "centred")},
                        {"dtype", python::dtype(problem.precision, true)}};
    if (!problem.is_one_step()) {
      facts["type"] = static_cast<Size>(problem.type) + 1;
    }
    return std::make_unique<PythonPlan>(
        code().plan(facts, python_arrays(problem, buffers), context));
  }
};

}  // namespace

std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code) {
  return std::make_shared<PythonVariant>(std::move(code));
}

}  // namespace fftarena::nufft
