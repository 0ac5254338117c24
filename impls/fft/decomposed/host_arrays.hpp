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
      : problem_(problem), buffers_(buffers) {
    if (schedule.scratch_bytes > 0) {
      scratch_ = HostMemory(schedule.scratch_bytes, pin_scratch_for);
    }
  }

  /// `kept` stands in for the array's first elements between the passes.
  [[nodiscard]] std::byte* start(Place place, const Transfer& transfer,
                                 std::byte* kept = nullptr) const {
    if (transfer.is_kept) {
      return kept + transfer.host_offset * transfer.element_bytes(problem_);
    }
    void* array = place == Place::input ? buffers_.input : buffers_.output;
    return (place == Place::scratch ? scratch_.data() : static_cast<std::byte*>(array)) +
           transfer.host_offset * transfer.element_bytes(problem_);
  }

 private:
  const Problem& problem_;
  Buffers buffers_;
  HostMemory scratch_;
};

}  // namespace fftarena::fft::decomposed
