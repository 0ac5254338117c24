#pragma once

#include <memory>
#include <utility>

#include <fftarena/fft/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::fft {

/// The first element of each side, where the variant's `residence` says. In place, they are equal.
struct Buffers {
  void* input = nullptr;
  void* output = nullptr;
  /// The same places, if they are on a device. With OpenCL there are only these.
  DeviceAddress input_address = {};
  DeviceAddress output_address = {};
};

/// A plan transforms the buffers that it was made for. Their contents change between executions.
using Plan = PlanBase;

/// A plan that only calls `transform`, which holds what it needs.
template <class Transform>
std::unique_ptr<Plan> plan_calling(Transform transform) {
  class Calling final : public Plan {
   public:
    explicit Calling(Transform held) : transform_(std::move(held)) {}
    void execute() override { transform_(); }

   private:
    Transform transform_;
  };
  return std::make_unique<Calling>(std::move(transform));
}

/// One way to compute DFTs.
class Variant : public VariantBase {
 public:
  [[nodiscard]] std::string suite() const final { return "fft"; }

  /// The lengths that its library refuses. An audit calls `plan` in spite of this, and expects
  /// Unsupported, from the library itself.
  [[nodiscard]] virtual Refusal size_refusal(const Problem& /*problem*/) const {
    return std::nullopt;
  }

  /// Any other reason to decline. `plan` never gets such a problem.
  [[nodiscard]] virtual Refusal refusal(const Problem& problem,
                                        const VariantContext& context) const = 0;

  [[nodiscard]] virtual Residence residence(const VariantContext& context) const {
    return context.device != nullptr ? Residence::device : Residence::host;
  }

  /// Whether it overwrites the input out of place even though the case has no `d` flag.
  [[nodiscard]] virtual bool destroys_input(const Problem& /*problem*/) const { return false; }

  /// It may overwrite the buffers. `problem` and `context` outlive the plan.
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                                   const VariantContext& context) const = 0;
};

}  // namespace fftarena::fft
