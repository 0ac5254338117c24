#include "harness/opencl/choice.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/text.hpp>

namespace fftarena::opencl {
namespace {

constexpr const char* variable = "FFTARENA_OPENCL_DEVICE";

std::string kind_of(cl_device_id id) {
  const auto type = info<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) {
    return "gpu";
  }
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

Choice candidate(cl_platform_id platform, cl_device_id id) {
  const auto text = [&](cl_device_info name) {
    return std::string(trim(info<std::string>(clGetDeviceInfo, id, name)));
  };
  const auto memory = info<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE);
  return {id,
          {{"name", text(CL_DEVICE_NAME)},
           {"kind", kind_of(id)},
           {"platform", info<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME)},
           {"driver", text(CL_DRIVER_VERSION)},
           {"memory", format_bytes(static_cast<Size>(memory))}}};
}

std::vector<Choice> all_devices() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) {
    throw std::runtime_error("no OpenCL driver is registered with the loader");
  }
  check(status, "listing OpenCL's platforms");
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "listing OpenCL's platforms");

  std::vector<Choice> devices;
  for (cl_platform_id platform : platforms) {
    // A driver that is installed without its hardware must not hide the others.
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) {
      continue;
    }
    std::vector<cl_device_id> ids(count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr),
          "listing OpenCL's devices");
    for (cl_device_id id : ids) {
      devices.push_back(candidate(platform, id));
    }
  }
  if (devices.empty()) {
    throw std::runtime_error("no OpenCL driver has a device");
  }
  std::ranges::stable_partition(
      devices, [](const Choice& device) { return device.details.at("kind") == "gpu"; });
  return devices;
}

bool answers_to(const Choice& device, std::size_t number, const std::string& wish) {
  if (wish.find_first_not_of("0123456789") == std::string::npos) {
    return wish.empty() || wish == std::to_string(number);
  }
  const Strings& details = device.details;
  return details.at("kind") == wish ||
         lower_case(details.at("name") + ' ' + details.at("platform")).find(wish) !=
             std::string::npos;
}

}  // namespace

Choice choose_device() {
  const std::string wish = lower_case(trim(environment_variable(variable)));
  const std::vector<Choice> devices = all_devices();
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const Choice& device : devices) {
    names.push_back(fmt::format("{}: {}", names.size(), device.details.at("name")));
  }
  for (std::size_t number = 0; number < devices.size(); ++number) {
    if (answers_to(devices[number], number, wish)) {
      Choice choice = devices[number];
      if (devices.size() > 1) {
        choice.details["among"] = fmt::format("{}", fmt::join(names, "; "));
      }
      return choice;
    }
  }
  throw std::runtime_error(
      fmt::format("{}={} matches no device; there are {}", variable, wish, fmt::join(names, "; ")));
}

}  // namespace fftarena::opencl
