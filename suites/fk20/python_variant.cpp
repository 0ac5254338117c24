#include "suites/fk20/python_variant.hpp"

#include <fftarena/fk20/variant.hpp>

namespace fftarena::fk20 {
namespace {

python::Arrays python_arrays(const Problem& problem, const Buffers& buffers) {
  const std::vector<Size> points{problem.length, problem.rows, sizeof(Point)};
  python::Array input{buffers.input, "uint8", points};
  python::Array output{buffers.output, "uint8", points};
  if (problem.operation == Operation::proofs) {
    input.shape = {problem.rows, problem.coefficients(), scalar_bytes};
  } else if (problem.operation == Operation::blobs) {
    input.shape = {problem.rows, blob::bytes};
    output.shape = {problem.rows, blob::output_bytes};
  } else if (problem.operation == Operation::recover) {
    input.shape = {problem.rows, std::ssize(problem.cell_indices()), blob::cell_bytes};
    output.shape = {problem.rows, blob::output_bytes};
  } else if (problem.operation == Operation::verify) {
    input.shape = {problem.input_bytes()};
    output = {buffers.output, "int32", {1}};
  }
  return {{"input", input}, {"output", output}};
}

class PythonPlan final : public Plan {
 public:
  PythonPlan(const Problem& problem, std::unique_ptr<python::Plan> plan)
      : problem_(problem), plan_(std::move(plan)) {}

  void execute(const Buffers& buffers) override {
    if (buffers.input != bound_.input || buffers.output != bound_.output) {
      plan_->bind(python_arrays(problem_, buffers));
      bound_ = buffers;
    }
    plan_->execute();
  }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  const Problem& problem_;
  std::unique_ptr<python::Plan> plan_;
  Buffers bound_;
};

class PythonVariant final : public python::Wrapper<Variant, Problem> {
 public:
  using Wrapper::Wrapper;

  [[nodiscard]] Capabilities capabilities() const override {
    return {.recover = code().declares("recover"), .verify = code().declares("verify")};
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const override {
    constexpr std::array operations{"stage", "proofs", "blobs", "recover", "verify"};
    const std::vector<std::uint64_t> indices = problem.operation == Operation::recover
                                                   ? problem.cell_indices()
                                                   : std::vector<std::uint64_t>();
    const python::Facts facts{
        {"op", std::string(operations.at(static_cast<std::size_t>(problem.operation)))},
        {"rows", problem.rows},
        {"length", problem.length},
        {"cell", problem.cell},
        {"coefficients", problem.coefficients()},
        {"root", Size{problem.root}},
        {"cell_indices", std::vector<Size>(indices.begin(), indices.end())},
        {"g1_monomial", std::span(setup.g1_power_bytes)},
        {"g1_lagrange", std::span(setup.g1_lagrange_bytes)},
        {"g2_monomial", std::span(setup.g2_power_bytes)}};
    return std::make_unique<PythonPlan>(problem, code().plan(facts, {}, context));
  }
};

}  // namespace

std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code) {
  return std::make_shared<PythonVariant>(std::move(code));
}

}  // namespace fftarena::fk20
