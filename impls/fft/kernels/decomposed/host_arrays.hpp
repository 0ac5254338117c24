#pragma once

#include <functional>
#include <memory>

#include "impls/fft/kernels/decomposed/schedule.hpp"

namespace fftarena::kernels::fft::decomposed {

using HostArray = std::shared_ptr<std::byte>;
/// Gives a plan its own arrays in the host's memory: pinned ones, if it runs on a device.
using AllocateOnHost = std::function<HostArray(Size bytes)>;

/// Of ordinary memory. It throws Unsupported rather than hold more than `max_bytes`, unless that is
/// 0.
AllocateOnHost host_allocator(Size max_bytes);

/// The arrays that one execution's passes go between.
struct Arrays {
  const Transform& transform;
  const void* input;
  void* output;
  std::byte* scratch;
  /// On the device. It stands in for the first elements of the array between the passes.
  std::byte* kept;

  /// A schedule writes the input only if that is also the output.
  [[nodiscard]] std::byte* start(Place place, const Transfer& transfer) const {
    void* callers = place == Place::input ? const_cast<void*>(input) : output;
    std::byte* array = place == Place::scratch ? scratch : static_cast<std::byte*>(callers);
    return (transfer.is_kept ? kept : array) +
           transfer.host_offset * transfer.element_bytes(transform);
  }
};

}  // namespace fftarena::kernels::fft::decomposed
