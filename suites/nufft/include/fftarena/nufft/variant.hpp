#pragma once

#include <array>
#include <memory>

#include <fftarena/nufft/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::nufft {

/// An array of reals for each axis of the problem, slowest axis first. Every value is finite.
using Coordinates = std::array<const void*, max_axes>;

/// In device memory if the variant names a device, and else in host memory. A plan may write only
/// the output.
struct Buffers {
  /// In radians.
  Coordinates points = {};
  Coordinates targets = {};
  /// Interleaved complex values, dense and in C order.
  const void* input = nullptr;
  void* output = nullptr;
};

/// The names of the phases. The suite times the first itself; `execute_in_phases` gives the rest.
namespace phase {
inline constexpr const char* set_points = "setpts";
inline constexpr const char* spread = "spread";
inline constexpr const char* interpolate = "interp";
inline constexpr const char* fft = "fft";
inline constexpr const char* deconvolve = "deconvolve";
}  // namespace phase

/// A plan works on the buffers that it was made for. They hold no data yet during planning.
class Plan : public PlanBase {
 public:
  /// Called before the first execution, and whenever the coordinates have changed. The input is not
  /// filled in yet. Device work must be ordered on `Device::stream()`, as in `execute`.
  virtual void set_points() = 0;
};

/// One way to compute nonuniform transforms.
class Variant : public VariantBase {
 public:
  [[nodiscard]] std::string suite() const final { return "nufft"; }

  /// Why the variant declines a problem, such as a workspace that would not fit in memory beside
  /// `problem.array_bytes()`. `plan` is never called for a declined problem.
  [[nodiscard]] virtual Refusal refusal(const Problem& problem,
                                        const VariantContext& context) const = 0;

  /// Whether the library documents that it reduces f32 coordinates to one period in f32 arithmetic.
  /// The judge then adds that rounding error to its limit.
  [[nodiscard]] virtual bool folds_in_working_precision() const { return false; }

  /// `problem` and `context` outlive the plan.
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                                   const VariantContext& context) const = 0;
};

}  // namespace fftarena::nufft
