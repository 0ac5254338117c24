#pragma once

// Between the harness and the C interface of the kernel library, for the variants of all suites.

#include <functional>
#include <map>
#include <memory>

#include <fftarena/kernels/common.h>
#include <fftarena/memory.hpp>
#include <fftarena/precision.hpp>
#include <fftarena/variant.hpp>

namespace fftarena::adapter {

/// Throws the library's message: as Unsupported where it declines.
void check(fftarena_status status);

int backend_of(const VariantContext& context);
int precision_code(Precision precision);

/// The entry "cuFFT", for a variant's `libraries`.
Strings cufft_version();

/// Declines if the variant's device, or else the host, has fewer bytes free.
Refusal memory_refusal(const VariantContext& context, Size bytes);

/// For a variant's `refusal`. `estimate` calls the suite's function of that name. The variant
/// declines if the library does, or if the estimate and `array_bytes` exceed the free memory.
using Estimate = std::function<fftarena_status(const fftarena_options*, size_t*)>;
Refusal refusal(const VariantContext& context, Size array_bytes, const Estimate& estimate);

/// A plan of the kernel library. Its workspace and its device memory come from the harness, which
/// counts them to the byte. It is tuned if the trial is timed.
class LibraryPlan : public Interface {
 public:
  using Create = std::function<fftarena_status(const fftarena_options*, fftarena_plan**)>;

  LibraryPlan(const VariantContext& context, const Create& create);

  [[nodiscard]] fftarena_plan* get() const { return plan_.get(); }
  [[nodiscard]] void* stream() const { return device_ != nullptr ? device_->stream() : nullptr; }

  /// After a call that may have changed the size that the workspace needs.
  void provide_workspace();

  [[nodiscard]] Numbers metrics() const;
  [[nodiscard]] Numbers time_phases(const std::function<void()>& execute) const;

 private:
  Device* device_;
  std::map<void*, DeviceMemory> allocations_;
  DeviceMemory device_workspace_;
  HostMemory host_workspace_;
  std::size_t workspace_bytes_ = 0;
  std::unique_ptr<fftarena_plan, void (*)(fftarena_plan*)> plan_{nullptr, fftarena_plan_destroy};
};

}  // namespace fftarena::adapter
