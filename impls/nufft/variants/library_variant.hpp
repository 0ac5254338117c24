#pragma once

#include <fftarena/kernels/nufft.h>
#include <fftarena/nufft/variant.hpp>

namespace fftarena::nufft {

/// A variant that runs through the C interface. Its settings are fields of the tuning.
class LibraryVariant : public Variant {
 public:
  explicit LibraryVariant(VariantInfo info) : info_(std::move(info)) {}

  [[nodiscard]] VariantInfo info() const final { return info_; }
  [[nodiscard]] Strings libraries() const final;
  [[nodiscard]] Refusal refusal(const Problem& problem, const VariantContext& context) const final;
  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const final;

 protected:
  /// A baseline replaces these two functions of the interface, and uses all the others.
  std::function<decltype(fftarena_nufft_estimate)> estimate = fftarena_nufft_estimate;
  std::function<decltype(fftarena_nufft_plan)> make_plan = fftarena_nufft_plan;

 private:
  VariantInfo info_;
};

/// A setting that takes "auto" or a number.
Setting count_setting(const char* name, const char* description, Size maximum);
Setting bin_setting(Size maximum = 1024);
Setting subproblem_setting();
Setting members_setting();
Setting widening_setting();

/// The lengths of our fine grid for a problem.
std::vector<Size> fine_grid(const Problem& problem, int backend, Size widening = -1);

/// Names that grid in a refusal for lack of memory.
Refusal with_fine_grid(const std::vector<Size>& lengths, const Refusal& refusal);

}  // namespace fftarena::nufft
