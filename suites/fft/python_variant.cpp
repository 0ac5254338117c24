#include "suites/fft/python_variant.hpp"

#include <algorithm>

#include <fftarena/fft/adapter.hpp>

namespace fftarena::fft {
namespace {

python::Array python_array(const void* data, const Layout& layout, Precision precision) {
  python::Array array{data, python::dtype(precision, layout.is_complex), {}};
  for (const auto& [length, stride] : layout.dimensions()) {
    array.shape.push_back(length);
    array.strides.push_back(stride);
  }
  // NumPy has no complex type of 16-bit parts.
  if (precision_traits(precision).is_half() && layout.is_complex) {
    std::ranges::for_each(array.strides, [](Size& stride) { stride *= 2; });
    array.shape.push_back(2);
    array.strides.push_back(1);
  }
  return array;
}

class PythonVariant final : public python::Wrapper<Variant, Problem> {
 public:
  using Wrapper::Wrapper;

  [[nodiscard]] Capabilities capabilities() const override {
    return {.high_rank = code().declares("high_rank"),
            .norm = code().declares("norm"),
            .negative_strides = code().declares("negative_strides"),
            .broadcast = code().declares("broadcast"),
            .real_to_real = code().declares("real_to_real"),
            .f16 = code().declares("f16"),
            .bf16 = code().declares("bf16")};
  }

  [[nodiscard]] bool destroys_input(const Problem& /*problem*/) const override {
    return code().declares("destroys_input");
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    python::Facts facts{{"shape", problem.lengths()},
                        {"precision", to_string(problem.precision)},
                        {"kind", to_string(problem.kind)},
                        {"batch", strided::lengths_of(problem.batch)},
                        {"real", problem.domain == Domain::real},
                        {"sign", Size{problem.sign()}},
                        {"dtype", python::dtype(problem.precision, problem.input().is_complex)},
                        {"in_place", problem.in_place},
                        {"overwrite", problem.in_place || problem.may_destroy_input ||
                                          code().declares("destroys_input")}};
    if (problem.norm != Problem::Norm::none) {
      facts["norm"] = to_string(problem.norm);
    }
    return code().plan(
        facts,
        {{"input", python_array(buffers.input, problem.input(), problem.precision)},
         {"output", python_array(buffers.output, problem.output(), problem.precision)}},
        context);
  }
};

}  // namespace

std::shared_ptr<const VariantBase> python_variant(std::shared_ptr<const python::Code> code) {
  const bool is_adapted = code->declares("adapt");
  const auto variant = std::make_shared<PythonVariant>(std::move(code));
  return is_adapted ? adapt(variant) : variant;
}

}  // namespace fftarena::fft
