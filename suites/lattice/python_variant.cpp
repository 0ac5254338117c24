#include "suites/lattice/python_variant.hpp"

#include <fftarena/lattice/variant.hpp>

namespace fftarena::lattice {
namespace {

std::vector<Size> python_shape(const Lengths& lengths, std::vector<Size> leading = {}) {
  leading.insert(leading.end(), lengths.begin(), lengths.end());
  return leading;
}

class PythonPlan final : public Plan {
 public:
  PythonPlan(const Problem& problem, std::unique_ptr<python::Plan> plan)
      : problem_(problem), plan_(std::move(plan)) {}

  void set_cell(std::span<const double> samples) override {
    plan_->bind({{"cell", {samples.data(), "float64", python_shape(problem_.cell), {}, true}}});
    plan_->set_up();
  }
  void execute() override { plan_->execute(); }
  void finish() override { plan_->finish(); }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  const Problem& problem_;
  std::unique_ptr<python::Plan> plan_;
};

class PythonVariant final : public python::Wrapper<Variant, Problem> {
 public:
  using Wrapper::Wrapper;

  [[nodiscard]] Capabilities capabilities() const override { return {.band = true}; }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    const std::string real = python::dtype(problem.precision, false);
    const auto fine = python_shape(problem.fine_grid());
    const python::Facts facts{
        {"grid", python_shape(problem.grid)},
        {"spacing", std::vector(problem.spacing.begin(), problem.spacing.end())},
        {"order", Size{problem.order}},
        {"upsample", Size{problem.upsample}},
        {"iso", problem.iso},
        {"band", problem.band},
        {"range", std::vector(problem.range.begin(), problem.range.end())},
        {"dtype", real}};
    const python::Arrays arrays{
        {"input", {buffers.waves, real, python_shape(problem.grid, {3, 3})}},
        {"phases", {buffers.phases, real, python_shape(problem.grid, {3})}},
        {"field", {buffers.field, real, fine}},
        {"fill", {buffers.fill, real, fine}},
        {"normalised", {buffers.normalised, real, fine}},
        {"ranged", {buffers.ranged, real, fine}},
        {"bordered", {buffers.bordered, real, fine}},
        {"filled", {buffers.filled, real, fine}},
        {"mask", {buffers.mask, "uint8", fine}}};
    return std::make_unique<PythonPlan>(problem, code().plan(facts, arrays, context));
  }
};

}  // namespace

std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code) {
  return std::make_shared<PythonVariant>(std::move(code));
}

}  // namespace fftarena::lattice
