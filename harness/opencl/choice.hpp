#pragma once

#include <fftarena/opencl.hpp>

namespace fftarena::opencl {

struct Choice {
  cl_device_id id;
  /// For `Device::describe`.
  Strings details;
};

/// The device that FFTARENA_OPENCL_DEVICE names; else the first GPU; else the first of any kind.
/// Throws, with the cause, where there is none.
Choice choose_device();

}  // namespace fftarena::opencl
