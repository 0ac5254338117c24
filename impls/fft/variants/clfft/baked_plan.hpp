#pragma once

#include <clFFT.h>

#include <compare>
#include <memory>
#include <optional>
#include <vector>

#include <fftarena/fft/problem.hpp>
#include <fftarena/opencl.hpp>

namespace fftarena::fft {

/// Everything that defines a clFFT plan, in clFFT's terms: lengths are fastest first. A complex
/// plan serves both directions, and no plan is tied to buffers.
struct ClfftRecipe {
  /// The problem's batch must merge into one axis.
  explicit ClfftRecipe(const Problem& problem);

  auto operator<=>(const ClfftRecipe&) const = default;

  clfftPrecision precision;
  clfftLayout in_layout;
  clfftLayout out_layout;
  clfftResultLocation place;
  std::vector<std::size_t> lengths;
  std::vector<std::size_t> in_strides;
  std::vector<std::size_t> out_strides;
  std::size_t members;
  std::size_t in_distance;
  std::size_t out_distance;
  /// For both directions. Empty for clFFT's own, which is `norm=backward`.
  std::optional<cl_float> scale;
};

/// A clFFT plan with its kernels compiled.
class BakedPlan {
 public:
  /// Throws Unsupported where clFFT refuses.
  BakedPlan(ClfftRecipe recipe, const Device& device);

  [[nodiscard]] Size work_bytes() const { return work_bytes_; }

  /// `output` is null in place, and `work` if none is needed.
  void enqueue(Direction direction, cl_mem input, cl_mem output, cl_mem work) const;

 private:
  struct Destroy {
    void operator()(clfftPlanHandle* handle) const noexcept;
  };

  cl_command_queue queue_;
  std::unique_ptr<clfftPlanHandle, Destroy> handle_;
  Size work_bytes_ = 0;
};

Strings clfft_libraries();

}  // namespace fftarena::fft
