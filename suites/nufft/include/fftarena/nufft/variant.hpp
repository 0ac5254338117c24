#pragma once

#include <array>
#include <memory>

#include <fftarena/nufft/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::nufft {

/// An array of reals for each axis of the problem, slowest axis first. Every value is finite.
using Coordinates = std::array<const void*, most_axes>;

/// On the variant's device if it names one, and else on the host. All but the output must be left
/// as they are.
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

/// A plan works on the buffers that it was made for. Their contents mean nothing while it is made.
class Plan : public PlanBase {
 public:
  /// Called before the first execution, and whenever the coordinates have changed. The input's
  /// values are not there yet. Work on a device is ordered as for `execute`.
  virtual void set_points() = 0;
};

/// One way to compute nonuniform transforms.
class Variant : public VariantBase {
 public:
  [[nodiscard]] std::string suite() const final { return "nufft"; }

  /// Why it declines, as for work areas that would not fit beside `problem.array_bytes()`. `plan`
  /// never gets such a problem.
  [[nodiscard]] virtual Refusal refusal(const Problem& problem,
                                        const VariantContext& context) const = 0;

  /// Whether it documents that it folds f32 coordinates in f32. The judge then allows for that.
  [[nodiscard]] virtual bool folds_in_working_precision() const { return false; }

  /// `problem` and `context` outlive the plan.
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                                   const VariantContext& context) const = 0;
};

}  // namespace fftarena::nufft
