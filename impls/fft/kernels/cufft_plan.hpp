#pragma once

#include <optional>

#include <fftarena/runtime/cufft.hpp>

#include "impls/fft/kernels/transform.hpp"

namespace fftarena::kernels::fft {

/// Why cuFFT's layout model cannot describe a transform whose arrays start `offset` elements past
/// an aligned address.
std::optional<std::string> cufft_refusal(const Transform& transform, Size offset);

/// A cuFFT plan for a transform. The caller owns
/// the workspace, so several plans can share one.
class CufftPlan {
 public:
  /// `cufft_refusal` must have nothing against the transform.
  CufftPlan(const Transform& transform, cudaStream_t stream);

  [[nodiscard]] Size work_bytes() const { return plan_.work_bytes(); }
  void use_work_area(void* area) const { plan_.use_work_area(area); }

  void execute(void* input, void* output) const;

 private:
  cufft::Plan plan_;
  int sign_;
  /// A plan has one batch axis. The others are a loop of calls; their strides are in bytes.
  std::vector<Axis> calls_;
};

/// An allowance for the tables that cuFFT allocates by itself for a length, besides the workspace.
Size cufft_table_bytes(Size length, Size complex_bytes);

}  // namespace fftarena::kernels::fft
