#pragma once

// A launch in the kernel's terms: its code, its source for NVRTC, and the order of its tasks.

#include <string>

#include "impls/fft/kernels/mixed/planner.hpp"
#include "impls/fft/kernels/mixed/rounds.hpp"

namespace fftarena::kernels::fft::mixed {

inline constexpr const char* kernel_name = "fused_mixed_radix";

struct LaunchCode {
  /// `scales` says whether the last pass multiplies by its argument.
  LaunchCode(const Launch& launch, int sign, bool scales);

  /// It does not depend on the number of slabs, so one compiled kernel serves many batch sizes.
  [[nodiscard]] std::string source() const;

  Block block;
  std::vector<PassCode> passes;
  std::vector<Rounds> rounds;
  /// Of a slab, in each pass.
  std::vector<Size> tile_counts;
  Size slab_count;
  Size shared_bytes = 0;
};

/// For a launch of several passes, on so many blocks at once.
class Schedule {
 public:
  Schedule(const LaunchCode& code, Size block_count);

  /// Of each ring buffer.
  [[nodiscard]] Size slot_count() const { return slot_count_; }
  [[nodiscard]] Size task_count() const;
  [[nodiscard]] Size counter_count() const { return counter_of(slab_count_, 0); }

  /// Each comes after all that it waits for.
  [[nodiscard]] std::vector<Task> tasks() const;

 private:
  std::vector<Size> tile_counts_;
  std::vector<bool> writes_ring_;
  int slab_count_;
  /// By how many slabs a pass keeps ahead of the next.
  double lead_;
  int slot_count_;
};

}  // namespace fftarena::kernels::fft::mixed
