#pragma once

#include <fftarena/opencl.hpp>

namespace fftarena::opencl {

/// A kernel that only passes time. OpenCL has no clock that a kernel can read, so it counts steps.
/// With no steps it serves as a timestamp, since some drivers give markers no profiling times.
class Spinner {
 public:
  /// The queue keeps profiling times, and outlives this.
  Spinner(cl_context context, cl_device_id device, cl_command_queue queue);

  void hold(double seconds) { spin(static_cast<cl_uint>(seconds * steps_a_second_)); }
  Owned<cl_event> mark() { return spin(0); }

  /// From the end of one mark to the start of a later one, for which it waits.
  static double seconds_between(cl_event earlier, cl_event later);

 private:
  Owned<cl_event> spin(cl_uint steps);

  cl_command_queue queue_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  Owned<cl_mem> sink_;
  double steps_a_second_ = 0;
};

}  // namespace fftarena::opencl
