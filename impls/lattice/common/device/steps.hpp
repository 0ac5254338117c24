#pragma once

// The kernels that every variant on a device shares. They work on the device's stream.

#include <span>
#include <vector>

#include <fftarena/lattice/variant.hpp>
#include <fftarena/memory.hpp>

namespace fftarena::lattice {

/// From the phases to the field, in one pass.
class FusedSum {
 public:
  /// `problem` outlives it.
  FusedSum(const Problem& problem, const Buffers& buffers, Device& device)
      : problem_(problem), buffers_(buffers), device_(device) {}

  /// Takes `real_weights`.
  void set_weights(std::vector<double> weights);
  void run() const;

 private:
  const Problem& problem_;
  Buffers buffers_;
  Device& device_;
  std::vector<double> weights_;
  /// Only where they are too many for a kernel's arguments.
  DeviceMemory stored_weights_;
};

/// `extremes` is a work area of this many bytes.
inline constexpr Size extremes_bytes = 16;
void finish_on_device(const Problem& problem, const Buffers& buffers, const DeviceMemory& extremes,
                      Device& device);

Numbers device_ceilings(Device& device);

}  // namespace fftarena::lattice
