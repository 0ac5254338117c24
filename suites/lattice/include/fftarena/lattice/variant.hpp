#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <fftarena/lattice/problem.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::lattice {

/// Arrays of reals in the problem's precision. They are on the variant's device, if it has one.
struct Buffers {
  /// (3, 3, nz, ny, nx): the wave vectors g1, g2 and g3, each as its x, y and z components.
  const void* waves = nullptr;
  /// (3, nz, ny, nx): their least-squares phases, each of zero mean.
  void* phases = nullptr;
  /// s, the sum of the gratings. This array and those below are on the fine grid.
  void* field = nullptr;

  /// `finish` reads this array and s, and writes those below.
  const void* fill = nullptr;
  /// v = (s - min) / (max - min), or 0 for a constant field.
  void* normalised = nullptr;
  /// range[0] + (range[1] - range[0]) v.
  void* ranged = nullptr;
  /// v, with the six faces zeroed.
  void* bordered = nullptr;
  /// s times `fill`.
  void* filled = nullptr;
  /// 1 where |v - iso| <= band, except on the faces, and else 0.
  std::uint8_t* mask = nullptr;
};

/// The names of the timed steps. The suite times the first two; `execute_in_phases` gives the rest.
namespace phase {
inline constexpr const char* cell = "cell";
inline constexpr const char* finish = "finish";
inline constexpr const char* right_sides = "rhs";
inline constexpr const char* solve = "solve";
inline constexpr const char* sum = "sum";
}  // namespace phase

/// The name of the peak multiply-add rate, which `measure_ceilings` gives for the work model.
inline const char* multiply_add_ceiling(Precision precision) {
  return precision == Precision::f32 ? "f32_multiply_adds" : "f64_multiply_adds";
}

/// A plan works on the buffers that it was made for. They hold no data yet during planning.
/// `execute` computes the phases and the field from the waves, and throws if it does not converge.
class Plan : public PlanBase {
 public:
  /// Called before the first execution, and whenever the unit cell has changed. The samples are on
  /// the host, not yet scaled to [0, 1], and not all equal. The waves may not be there yet.
  virtual void set_cell(std::span<const double> samples) = 0;

  /// Called after an execution, and queued on the same stream. It must not change that one's
  /// outputs.
  virtual void finish() = 0;

  /// For an iterative method: |r| / |b| after 0, 1, ... iterations of the last execution's longest
  /// solve.
  [[nodiscard]] virtual std::vector<double> residuals() const { return {}; }
};

/// One way to build spatially variant lattices.
class Variant : public VariantBase {
 public:
  struct Capabilities {
    /// Whether its mask follows `Problem::band`, and not the constant `wall`.
    bool band = false;
  };

  [[nodiscard]] std::string suite() const final { return "lattice"; }

  /// The suite declines any problem that needs more for the variant.
  [[nodiscard]] virtual Capabilities capabilities() const { return {}; }

  /// Why the variant declines the problem: for example, its workspace would not fit in memory
  /// beside `problem.array_bytes()`. `plan` never gets a declined problem.
  [[nodiscard]] virtual Refusal refusal(const Problem& problem,
                                        const VariantContext& context) const = 0;

  /// `problem` and `context` outlive the plan.
  [[nodiscard]] virtual std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                                   const VariantContext& context) const = 0;
};

}  // namespace fftarena::lattice
