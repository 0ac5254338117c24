#pragma once

// For OpenCL variants: status checks, RAII handles, and the OpenCL objects behind a Device.

#include <CL/cl.h>

#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include <fftarena/device.hpp>

namespace fftarena::opencl {

/// The statuses that a correct program can meet, in words.
inline std::string describe(cl_int status) {
  std::string number = "OpenCL status " + std::to_string(status);
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available (" + number + ")";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
      return "out of memory (" + number + ")";
    case CL_INVALID_BUFFER_SIZE:
      return "the device has no buffers so large (" + number + ")";
    case CL_OUT_OF_RESOURCES:
      return "out of resources, or a kernel faulted (" + number + ")";
    case CL_COMPILER_NOT_AVAILABLE:
    case CL_BUILD_PROGRAM_FAILURE:
      return "a kernel did not compile (" + number + ")";
    default:
      return number;
  }
}

inline void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error(std::string(action) + " failed: " + describe(status));
  }
}

/// The status is ignored: a release fails only in a broken context, after another call has failed.
struct Release {
  void operator()(cl_context object) const noexcept { clReleaseContext(object); }
  void operator()(cl_command_queue object) const noexcept { clReleaseCommandQueue(object); }
  void operator()(cl_mem object) const noexcept { clReleaseMemObject(object); }
  void operator()(cl_program object) const noexcept { clReleaseProgram(object); }
  void operator()(cl_kernel object) const noexcept { clReleaseKernel(object); }
  void operator()(cl_event object) const noexcept { clReleaseEvent(object); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a clCreate function, whose last parameter is its status.
template <class Function, class... Arguments>
auto create(const char* action, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* const handle = function(arguments..., &status);
  check(status, action);
  return Owned<std::remove_const_t<decltype(handle)>>(handle);
}

/// Calls a clGet...Info function.
template <class Value, class Function, class Object>
Value info(Function function, Object object, cl_uint name) {
  constexpr const char* action = "reading an OpenCL property";
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    check(function(object, name, 0, nullptr, &size), action);
    value.resize(size);
    check(function(object, name, size, value.data(), nullptr), action);
    value.resize(std::strlen(value.c_str()));
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
    check(function(object, name, sizeof(Value), static_cast<void*>(&value), nullptr), action);
  }
  return value;
}

inline cl_command_queue queue_of(const Device& device) {
  return static_cast<cl_command_queue>(device.stream());
}

inline cl_context context_of(const Device& device) {
  return info<cl_context>(clGetCommandQueueInfo, queue_of(device), CL_QUEUE_CONTEXT);
}

template <class Value>
Value device_info(const Device& device, cl_device_info name) {
  auto* const id = info<cl_device_id>(clGetCommandQueueInfo, queue_of(device), CL_QUEUE_DEVICE);
  return info<Value>(clGetDeviceInfo, id, name);
}

/// In bytes: what the offset of a `sub_buffer` must be a multiple of.
inline Size sub_buffer_alignment(const Device& device) {
  return device_info<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

/// A buffer that begins at an address, for libraries that take no offset.
inline Owned<cl_mem> sub_buffer(DeviceAddress address, Size bytes) {
  const cl_buffer_region region{static_cast<std::size_t>(address.offset),
                                static_cast<std::size_t>(bytes)};
  return create("making a sub-buffer", clCreateSubBuffer, static_cast<cl_mem>(address.handle),
                CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

}  // namespace fftarena::opencl
