#pragma once

#include <fftarena/kernels/fft.h>
#include <fftarena/runtime/plan.hpp>

#include "impls/fft/kernels/transform.hpp"

namespace fftarena::kernels::fft {

/// The caller's problem and tuning, checked. A limit of 0 is none.
struct Request {
  Transform transform;
  int location;
  Size max_device_bytes;
  Size max_host_bytes;
  fftarena_fft_tuning tuning;
  double scale = 1;
};

class Plan : public kernels::Plan {
 public:
  Plan(Transform transform, Context& context)
      : transform_(std::move(transform)), context_(context) {}

  [[nodiscard]] const Transform& transform() const { return transform_; }

  /// Throws UsageError unless `execute` can take it.
  virtual void check_array(const char* name, const void* array, Size alignment) const {
    context_.check_array(name, array, 1, alignment);
  }

  virtual void execute(const void* input, void* output) = 0;

 protected:
  [[nodiscard]] Context& context() const { return context_; }

 private:
  Transform transform_;
  Context& context_;
};

/// Both functions throw Unsupported for what the algorithm declines.
struct Algorithm {
  Size (*estimate)(const Request&, const Context&);
  std::unique_ptr<Plan> (*plan)(const Request&, Context&);
};

/// The fused FFT has two kernels: one that is built with the library, for powers of two, and one
/// of mixed radices, which is compiled for each shape.
namespace fused {
Algorithm algorithm();

/// For both kernels. The first throws Unsupported.
void check_limits(const Request& request);
Size max_slab_bytes(const Request& request);
}  // namespace fused

namespace mixed {
Algorithm algorithm();
}

/// The compiled kernel, or the prebuilt one where there is no NVRTC.
namespace automatic {
Algorithm algorithm();
}

namespace decomposed {
Algorithm algorithm();
}

}  // namespace fftarena::kernels::fft
