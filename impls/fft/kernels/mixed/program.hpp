#pragma once

// A route made ready to run: its kernels, its tables, and its places in the workspace.

#include <fftarena/runtime/context.hpp>

#include "impls/fft/kernels/mixed/loader.hpp"
#include "impls/fft/kernels/plan.hpp"

namespace fftarena::kernels::fft::mixed {

/// Of the current device, with nothing overridden.
Limits device_limits();

/// A launch, and where its data lies in the workspace.
struct Stage {
  Launch launch;
  LaunchCode code;
  Size block_count;
  Size prefetch_distance = 0;
  std::optional<Schedule> schedule = {};
  /// For each store, in bytes.
  std::vector<Size> offsets = {};
};

/// All of a program that needs neither the device's memory nor a compiler.
struct Design {
  Design(const Route& route, int sign, double result_scale, const Limits& limits);

  std::vector<Stage> stages;
  double scale;
  Size workspace_bytes = 0;
  /// A bound on the rest.
  Size table_bytes = 0;

 private:
  void add(Stage stage, const Limits& limits);
};

/// Throws Unsupported for what the kernel declines.
Design design_for(const Request& request);

class Program {
 public:
  /// `factors` are those of all bands, on the device. Throws Unsupported if NVRTC is needed, and
  /// missing.
  Program(Design design, Context& context, const void* factors = nullptr);

  [[nodiscard]] const Design& design() const { return design_; }

  void run(const void* input, void* output, std::byte* workspace, cudaStream_t stream) const;

 private:
  struct Loaded {
    Kernel kernel;
    Arguments arguments = {};
    std::vector<Buffer> buffers = {};
  };

  static Loaded load(const Stage& stage, Kernel kernel, Context& context, const void* factors);

  Design design_;
  std::vector<Loaded> loaded_;
};

}  // namespace fftarena::kernels::fft::mixed
