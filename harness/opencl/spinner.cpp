#include "harness/opencl/spinner.hpp"

#include <algorithm>

namespace fftarena::opencl {
namespace {

// Each step needs the one before, and no compiler knows a shortcut.
constexpr const char* source = R"(
kernel void spin(global uint* sink, uint steps) {
  uint state = steps;
  for (uint step = 0; step < steps; ++step) {
    state = state * state + (state >> 7) + step;
  }
  *sink = state;
})";

Owned<cl_program> build(cl_context context, cl_device_id device) {
  const char* text = source;
  auto program = create("making a program", clCreateProgramWithSource, context, 1, &text, nullptr);
  check(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr), "building a program");
  return program;
}

}  // namespace

Spinner::Spinner(cl_context context, cl_device_id device, cl_command_queue queue)
    : queue_(queue),
      program_(build(context, device)),
      kernel_(create("making a kernel", clCreateKernel, program_.get(), "spin")),
      sink_(create("making a buffer", clCreateBuffer, context, CL_MEM_WRITE_ONLY, sizeof(cl_uint),
                   nullptr)) {
  cl_mem sink = sink_.get();
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the argument is the handle
  check(clSetKernelArg(kernel_.get(), 0, sizeof sink, static_cast<const void*>(&sink)),
        "setting an argument");
  // The best of a few, since a device may compile, or raise its clock, during the first.
  constexpr cl_uint steps = 1 << 18;
  for (int i = 0; i < 3; ++i) {
    const auto start = mark();
    spin(steps);
    steps_a_second_ = std::max(steps_a_second_, steps / seconds_between(start.get(), mark().get()));
  }
}

Owned<cl_event> Spinner::spin(cl_uint steps) {
  check(clSetKernelArg(kernel_.get(), 1, sizeof steps, &steps), "setting an argument");
  const std::size_t one = 1;
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(queue_, kernel_.get(), 1, nullptr, &one, &one, 0, nullptr, &event),
        "launching a kernel");
  return Owned<cl_event>(event);
}

double Spinner::seconds_between(cl_event earlier, cl_event later) {
  check(clWaitForEvents(1, &later), "the work on the queue");
  const auto begin = info<cl_ulong>(clGetEventProfilingInfo, earlier, CL_PROFILING_COMMAND_END);
  const auto end = info<cl_ulong>(clGetEventProfilingInfo, later, CL_PROFILING_COMMAND_START);
  if (end < begin) {
    throw std::runtime_error("the OpenCL device's clock ran backwards");
  }
  return 1e-9 * static_cast<double>(std::max<cl_ulong>(1, end - begin));
}

}  // namespace fftarena::opencl
