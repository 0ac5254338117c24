#pragma once

#include <fftarena/guarded_buffer.hpp>

#include "suites/nufft/data.hpp"

namespace fftarena::nufft {

/// The tolerances that a precision can be held to.
Refusal tolerance_refusal(const Problem& problem);

/// The host memory for a problem's arrays, its two inputs and their answers.
Size host_bytes_needed(const Problem& problem);

/// One input with its reference answer.
class Judge {
 public:
  Judge(const Problem& problem, Shape output_shape, Data data, std::uint64_t seed);

  [[nodiscard]] const Data& data() const { return data_; }

  /// The error that the tolerance asks for, with no allowance for folding.
  [[nodiscard]] double requested_error() const;

  [[nodiscard]] Verdict judge(const GuardedBuffer& output, bool folds_in_working_precision) const;

 private:
  struct Member {
    std::vector<std::complex<double>> answer;
    /// What errors are divided by before they are squared, so that no size of values overflows.
    double unit = 1;
    /// In that unit: what the l2 error and the largest error are relative to.
    double norm = 0;
    double peak = 0;
    bool cancels = false;
    /// The limit, in tolerances.
    double factor = 0;
  };

  [[nodiscard]] Member make_member(Size member, std::uint64_t seed) const;
  [[nodiscard]] double folding_allowance() const;
  template <class Real>
  [[nodiscard]] Verdict compare(const GuardedBuffer& output, double allowance) const;

  const Problem& problem_;
  Shape output_shape_;
  Data data_;
  std::vector<Member> members_;
  double folding_allowance_;
};

}  // namespace fftarena::nufft
