// A plain NUFFT of types 1 and 2 in one dimension and f64, and ways to get it wrong.

#include <algorithm>
#include <complex>
#include <span>

#include <fftarena/module.hpp>
#include <fftarena/nufft/variant.hpp>

#include "impls/nufft/kernels/fine_grid.hpp"
#include "impls/nufft/kernels/fold.hpp"
#include "impls/nufft/kernels/kernel.hpp"

namespace fftarena::nufft {
namespace {

namespace parts = kernels::nufft;
using Value = std::complex<double>;

class BrokenPlan final : public Plan {
 public:
  BrokenPlan(std::string fault, const Problem& problem, const Buffers& buffers)
      : fault_(std::move(fault)),
        problem_(problem),
        buffers_(buffers),
        kernel_(parts::kernel_for(problem.tolerance * (is("narrow-kernel") ? 100 : 1))),
        length_(static_cast<int>(parts::fine_lengths(problem.modes, kernel_)[0])),
        input_(static_cast<const Value*>(buffers.input), problem.batch * problem.input_count()),
        output_(static_cast<Value*>(buffers.output), problem.batch * problem.output_count()) {}

  void set_points() override {
    if (points_.empty() || !is("stale-points")) {
      const auto* given = static_cast<const double*>(buffers_.points[0]);
      points_.assign(given, given + problem_.points);
    }
    early_values_.assign(input_.begin(), input_.end());
    grid_.assign(length_, 0);
  }

  void execute() override {
    const auto input = is("values-in-setpts") ? std::span<const Value>(early_values_) : input_;
    for (Size member = 0; member < problem_.batch; ++member) {
      if (!is("grid-not-cleared")) {
        grid_.assign(length_, 0);
      }
      const Size source = is("first-member-again") ? 0 : member;
      transform(&input[source * problem_.input_count()],
                &output_[member * problem_.output_count()]);
    }
    if (is("overrun")) {
      *(output_.data() + output_.size()) = 0;
    }
    if (is("changes-points")) {
      static_cast<double*>(const_cast<void*>(buffers_.points[0]))[3] += 2 * std::numbers::pi;
    }
    if (is("changes-values")) {
      static_cast<Value*>(const_cast<void*>(buffers_.input))[2] *= 2;
    }
    if (is("zeros")) {
      std::ranges::fill(output_, 0);
    }
    if (is("nan")) {
      output_[5] = NAN;
    }
  }

 private:
  [[nodiscard]] bool is(const char* fault) const { return fault_ == fault; }

  /// Calls `visit(point, cell, weight)`.
  template <class Visit>
  void for_each_weight(const Visit& visit) {
    for (Size j = 0; j < problem_.points - (is("dropped-point") ? 1 : 0); ++j) {
      const double x = is("single-fold") ? static_cast<float>(points_[j]) : points_[j];
      const auto [first, offset] = parts::Fold{}.footprint(x, length_, kernel_.width);
      for (int i = 0; i < kernel_.width; ++i) {
        if (first + i < length_ || !is("no-wrap")) {
          visit(j, grid_[(first + i) % length_], kernel_.at(offset + i - kernel_.width / 2.0));
        }
      }
    }
  }

  /// Calls `visit(mode, cell, factor)`, for a transform of the grid and its deconvolution.
  template <class Visit>
  void for_each_wave(const Visit& visit) {
    const auto modes = static_cast<int>(problem_.modes[0]);
    const bool is_centred = is("always-centred") || problem_.order == Order::centred;
    const auto order = is_centred ? parts::Order::centred : parts::Order::fft;
    const parts::KernelTransform transform(kernel_);
    for (int position = 0; position < modes; ++position) {
      const int k = parts::wave_number(position, modes, order) + (is("modes-off-by-one") ? 1 : 0);
      const double v = 2 * std::numbers::pi * k / length_;
      for (int l = 0; l < length_; ++l) {
        visit(position, grid_[l],
              std::polar(1 / transform(v), (is("always-plus") ? 1 : problem_.sign) * v * l));
      }
    }
  }

  void transform(const Value* input, Value* output) {
    const bool skips_last = is("dropped-point") && problem_.type == Type::two;
    std::fill_n(output, problem_.output_count() - (skips_last ? 1 : 0), 0);
    const auto to_grid = [&](Size i, Value& cell, auto factor) { cell += input[i] * factor; };
    const auto from_grid = [&](Size i, Value& cell, auto factor) { output[i] += cell * factor; };
    if (problem_.type == Type::one) {
      for_each_weight(to_grid);
      for_each_wave(from_grid);
    } else {
      for_each_wave(to_grid);
      for_each_weight(from_grid);
    }
  }

  std::string fault_;
  const Problem& problem_;
  Buffers buffers_;
  parts::Kernel kernel_;
  int length_;
  std::span<const Value> input_;
  std::span<Value> output_;
  std::vector<double> points_;
  std::vector<Value> early_values_;
  std::vector<Value> grid_;
};

class BrokenVariant final : public Variant {
 public:
  BrokenVariant(std::string fault, std::string device)
      : fault_(std::move(fault)), device_(std::move(device)) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = (device_.empty() ? "broken-" : "mock-") + fault_, .device = device_};
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    const bool takes = problem.rank() == 1 && problem.precision == Precision::f64 &&
                       (problem.type == Type::one || problem.type == Type::two);
    return takes ? Refusal() : "it is too plain for that";
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& /*context*/) const override {
    return std::make_unique<BrokenPlan>(fault_, problem, buffers);
  }

 private:
  std::string fault_;
  std::string device_;
};

}  // namespace
}  // namespace fftarena::nufft

FFTARENA_MODULE(registry) {
  for (const char* device : {"", "mock"}) {
    for (const char* fault :
         {"nothing", "narrow-kernel", "no-wrap", "dropped-point", "modes-off-by-one", "always-plus",
          "always-centred", "single-fold", "first-member-again", "stale-points", "values-in-setpts",
          "grid-not-cleared", "overrun", "changes-points", "changes-values", "zeros", "nan"}) {
      registry.add(std::make_shared<fftarena::nufft::BrokenVariant>(fault, device));
    }
  }
}
