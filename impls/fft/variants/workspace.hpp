#pragma once

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/fft/problem.hpp>
#include <fftarena/memory.hpp>

namespace fftarena::fft {

/// For a library that keeps all data on the device. Throws Unsupported if the problem's arrays and
/// a workspace of this size exceed its budget.
inline void check_budget(const Problem& problem, Size work_bytes) {
  const Size needed = problem.array_bytes() + work_bytes;
  if (problem.memory && needed > *problem.memory) {
    throw Unsupported(
        fmt::format("with its workspace it needs {} of device memory, and {} is allowed",
                    format_bytes(needed), format_bytes(*problem.memory)));
  }
}

inline DeviceMemory allocate_workspace(const Problem& problem, Device& device, Size bytes) {
  check_budget(problem, bytes);
  return {device, bytes};
}

}  // namespace fftarena::fft
