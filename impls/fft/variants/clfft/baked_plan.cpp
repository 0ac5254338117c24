#include "impls/fft/variants/clfft/baked_plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::fft {
namespace {

void check(clfftStatus status, const char* action) {
  const auto message = [&](const std::string& cause) {
    return fmt::format("clFFT failed at {}: {}", action, cause);
  };
  const int number = status;
  switch (status) {
    case CLFFT_SUCCESS:
      return;
    case CLFFT_NOTIMPLEMENTED:
      throw Unsupported(message(fmt::format("not implemented (status {})", number)));
    case CLFFT_DEVICE_NO_DOUBLE:
      throw Unsupported(message("the device has no double precision"));
    default:
      throw std::runtime_error(message(status < CLFFT_BUGCHECK ? opencl::describe(status)
                                                               : fmt::format("status {}", number)));
  }
}

void start_library() {
  [[maybe_unused]] static const bool started = [] {
    clfftSetupData setup;
    check(clfftInitSetupData(&setup), "starting");
    check(clfftSetup(&setup), "starting");
    // Without this it prints a warning at exit. It runs before the driver's own, earlier, handlers.
    return std::atexit([] { clfftTeardown(); }) == 0;
  }();
}

clfftLayout layout_of(const Layout& side, Domain domain) {
  if (domain == Domain::complex) {
    return CLFFT_COMPLEX_INTERLEAVED;
  }
  return side.is_complex ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_REAL;
}

/// With one member, it only has to pass clFFT's checks.
std::size_t distance_of(const Layout& side) {
  if (!side.batch.empty()) {
    return side.batch.front().stride;
  }
  Size extent = 1;
  for (const Dimension& axis : side.axes) {
    extent = std::max(extent, axis.length * axis.stride);
  }
  return extent;
}

}  // namespace

ClfftRecipe::ClfftRecipe(const Problem& problem)
    : precision(problem.precision == Precision::f32 ? CLFFT_SINGLE : CLFFT_DOUBLE),
      in_layout(layout_of(problem.input(), problem.domain)),
      out_layout(layout_of(problem.output(), problem.domain)),
      place(problem.in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
      members(problem.members()) {
  Problem seen = problem;
  seen.batch = strided::merged(problem.batch);
  for (const Axis& axis : seen.axes | std::views::reverse) {
    lengths.push_back(axis.length);
    in_strides.push_back(axis.in_stride);
    out_strides.push_back(axis.out_stride);
  }
  in_distance = distance_of(seen.input());
  out_distance = distance_of(seen.output());
  if (problem.norm != Problem::Norm::backward) {
    scale = static_cast<cl_float>(problem.scale());
  }
}

BakedPlan::BakedPlan(ClfftRecipe recipe, const Device& device) : queue_(opencl::queue_of(device)) {
  start_library();
  const auto rank = static_cast<clfftDim>(recipe.lengths.size());
  clfftPlanHandle handle = 0;
  check(clfftCreateDefaultPlan(&handle, opencl::context_of(device), rank, recipe.lengths.data()),
        "creating a plan");
  handle_.reset(new clfftPlanHandle(handle));

  constexpr const char* action = "describing a plan";
  check(clfftSetPlanPrecision(handle, recipe.precision), action);
  check(clfftSetLayout(handle, recipe.in_layout, recipe.out_layout), action);
  check(clfftSetResultLocation(handle, recipe.place), action);
  check(clfftSetPlanInStride(handle, rank, recipe.in_strides.data()), action);
  check(clfftSetPlanOutStride(handle, rank, recipe.out_strides.data()), action);
  check(clfftSetPlanBatchSize(handle, recipe.members), action);
  check(clfftSetPlanDistance(handle, recipe.in_distance, recipe.out_distance), action);
  if (recipe.scale) {
    check(clfftSetPlanScale(handle, CLFFT_FORWARD, *recipe.scale), action);
    check(clfftSetPlanScale(handle, CLFFT_BACKWARD, *recipe.scale), action);
  }
  check(clfftBakePlan(handle, 1, &queue_, nullptr, nullptr), "planning");

  std::size_t work = 0;
  check(clfftGetTmpBufSize(handle, &work), "planning");
  work_bytes_ = static_cast<Size>(work);
}

void BakedPlan::Destroy::operator()(clfftPlanHandle* handle) const noexcept {
  // It fails only once the context is broken, which the call that broke it has reported.
  clfftDestroyPlan(handle);
  delete handle;
}

void BakedPlan::enqueue(Direction direction, cl_mem input, cl_mem output, cl_mem work) const {
  cl_command_queue queue = queue_;
  check(clfftEnqueueTransform(
            *handle_, direction == Direction::forward ? CLFFT_FORWARD : CLFFT_BACKWARD, 1, &queue,
            0, nullptr, nullptr, &input, output != nullptr ? &output : nullptr, work),
        "executing");
}

Strings clfft_libraries() {
  cl_uint major = 0;
  cl_uint minor = 0;
  cl_uint patch = 0;
  check(clfftGetVersion(&major, &minor, &patch), "reading its version");
  return {{"clFFT", fmt::format("{}.{}.{}", major, minor, patch)}};
}

}  // namespace fftarena::fft
