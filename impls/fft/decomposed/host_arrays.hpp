#pragma once

#include <fftarena/fft/variant.hpp>
#include <fftarena/memory.hpp>

#include "impls/fft/decomposed/schedule.hpp"

namespace fftarena::fft::decomposed {

/// The arrays that a schedule's passes go between.
class HostArrays {
 public:
  HostArrays(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
             Device* pin_scratch_for)
      : buffers_(buffers), element_bytes_(problem.complex_bytes()) {
    if (schedule.scratch_bytes > 0) {
      scratch_ = HostMemory(schedule.scratch_bytes, pin_scratch_for);
    }
  }

  [[nodiscard]] std::byte* start(Place place, const Transfer& transfer) const {
    void* array = place == Place::input ? buffers_.input : buffers_.output;
    return (place == Place::scratch ? scratch_.data() : static_cast<std::byte*>(array)) +
           transfer.host_offset * element_bytes_;
  }

 private:
  Buffers buffers_;
  Size element_bytes_;
  HostMemory scratch_;
};

}  // namespace fftarena::fft::decomposed
