#pragma once

#include <fftarena/kernels/lattice.h>
#include <fftarena/runtime/plan.hpp>

#include "impls/lattice/kernels/problem.hpp"

namespace fftarena::kernels::lattice {

namespace phase {
inline constexpr const char* right_sides = "rhs";
inline constexpr const char* solve = "solve";
inline constexpr const char* sum = "sum";
inline constexpr const char* finish = "finish";
}  // namespace phase

/// The arguments of fftarena_lattice_execute.
struct Arrays {
  const void* waves;
  void* phases;
  void* field;
};

class LatticePlan : public Plan {
 public:
  LatticePlan(Context& context, const Problem& problem) : context_(context), problem_(problem) {}

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// The result of `cell_weights`. Empty until a cell is set.
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

  virtual void set_weights(std::vector<double> weights) { weights_ = std::move(weights); }
  virtual void execute(const Arrays& arrays) = 0;
  virtual void finish(const void* field, const fftarena_lattice_finishing& request) = 0;

 private:
  Context& context_;
  Problem problem_;
  std::vector<double> weights_;
};

inline constexpr const char* invalid_waves =
    "the waves hold a NaN, an infinity or too large a value";

std::unique_ptr<Plan> make_host_plan(Context& context, const Problem& problem);
std::unique_ptr<Plan> make_cuda_plan(Context& context, const Problem& problem);

}  // namespace fftarena::kernels::lattice
