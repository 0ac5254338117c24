#pragma once

#include <memory>

#include <fftarena/fk20/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::fk20 {

/// On the variant's device if it names one, and else on the host; aligned to 256 bytes. The input
/// must be left as it is. Except for `verify`, it is valid.
struct Buffers {
  const void* input = nullptr;
  void* output = nullptr;
};

/// The ceiling behind the suite's floors: Montgomery products in Fp per second. A variant's
/// `measure_ceilings` reports it for its device, or for all of the host's threads.
inline constexpr const char* product_ceiling = "fp_product";

/// As PlanBase, but each execution may have other buffers.
class Plan : public Interface {
 public:
  virtual void execute(const Buffers& buffers) = 0;
  virtual Numbers execute_in_phases(const Buffers& /*buffers*/) { return {}; }
  [[nodiscard]] virtual Numbers metrics() const { return {}; }
};

/// One way to compute FK20's proofs, or its stage.
class Variant : public VariantBase {
 public:
  /// The operations that a variant knows of, besides `stage`, `proofs` and `blobs`.
  struct Capabilities {
    bool recover = false;
    bool verify = false;
  };

  [[nodiscard]] std::string suite() const final { return "fk20"; }

  /// The suite declines the other operations for the variant.
  [[nodiscard]] virtual Capabilities capabilities() const { return {}; }

  /// If so, its buffers are in pinned host memory even though it names a device, and `execute` has
  /// to wait for the device.
  [[nodiscard]] virtual bool takes_host_buffers(const Problem& /*problem*/,
                                                const VariantContext& /*context*/) const {
    return false;
  }

  /// Why the variant declines a problem, if it does. `plan` never gets a declined problem.
  [[nodiscard]] virtual Refusal refusal(const Problem& problem,
                                        const VariantContext& context) const = 0;

  /// Work that depends only on the setup goes here. The arguments outlive the plan.
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                                   const VariantContext& context) const = 0;
};

}  // namespace fftarena::fk20
