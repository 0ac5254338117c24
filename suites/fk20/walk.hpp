#pragma once

#include "suites/fk20/instance.hpp"

namespace fftarena::fk20 {

/// Makes fresh inputs and their answers by additions alone. Every operation is linear, so adding a
/// fixed row to each row of the input adds the fixed row's answer to each row of the answer.
class Walk {
 public:
  /// The fixed row is the first of `step`. Both instances must have their `points`.
  Walk(const Problem& problem, const Instance& start, const Instance& step);

  /// `instance` is `start`, after all earlier steps.
  void advance(Instance& instance);

 private:
  void advance_points(std::vector<std::uint8_t>& input) const;
  void advance_scalars(std::vector<std::uint8_t>& bytes,
                       const reference::fk20::Scalars& step) const;

  const Problem& problem_;
  /// The fixed row: points for the stage, and else scalars.
  std::vector<blst_p1> input_points_;
  reference::fk20::Scalars input_scalars_;
  reference::fk20::Scalars extension_;
  std::vector<blst_p1> step_answer_;
  /// As [row][position].
  std::vector<blst_p1> answers_;
};

}  // namespace fftarena::fk20
