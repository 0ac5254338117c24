#pragma once

#include <memory>
#include <utility>

#include <fftarena/fft/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::fft {

/// The first element of each side, where the variant's `residence` says. In place, they are equal.
/// With a negative stride, other elements lie before it.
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
  /// The kinds of problem that a variant knows of, besides the plain ones that `Problem` describes.
  struct Capabilities {
    /// More than three axes in the transform, or in the batch.
    bool high_rank = false;
    bool norm = false;
    bool negative_strides = false;
    /// Input strides of 0.
    bool broadcast = false;
    /// The DCTs and DSTs.
    bool real_to_real = false;
    /// The reals are those of <fftarena/half.hpp>.
    bool f16 = false;
    bool bf16 = false;

    /// Names a capability that the problem needs, and that is not among these.
    [[nodiscard]] Refusal refusal(const Problem& problem) const;
  };

  [[nodiscard]] std::string suite() const final { return "fft"; }

  /// The suite declines any other problem for the variant, and calls none of the functions below
  /// with it.
  [[nodiscard]] virtual Capabilities capabilities() const { return {}; }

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
