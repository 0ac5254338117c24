#pragma once

#include <fftarena/cufft.hpp>
#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

/// Why cuFFT's layout model cannot describe a problem.
Refusal cufft_refusal(const Problem& problem);

/// A cuFFT plan for a problem's lengths, strides, domain, direction and precision. The caller owns
/// the work area, so several plans can share one.
class CufftPlan {
 public:
  /// `cufft_refusal` must have nothing against the problem.
  CufftPlan(const Problem& problem, cudaStream_t stream);

  [[nodiscard]] Size work_bytes() const { return plan_.work_bytes(); }
  void use_work_area(void* area) const { plan_.use_work_area(area); }

  void execute(void* input, void* output) const;

 private:
  cufft::Plan plan_;
  int sign_;
  /// A plan has one batch axis. The others are a loop of calls; their strides are in bytes.
  std::vector<Axis> calls_;
};

/// An allowance for the tables that cuFFT allocates by itself for a length, besides the work area.
Size cufft_table_bytes(Size length, Size complex_bytes);

Strings cufft_libraries();

}  // namespace fftarena::fft
