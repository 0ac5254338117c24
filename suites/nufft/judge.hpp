#pragma once

#include <fftarena/array_workload.hpp>
#include <fftarena/nufft/variant.hpp>

#include "suites/nufft/data.hpp"

namespace fftarena::nufft {

/// Declines a tolerance that the precision cannot reach.
Refusal tolerance_refusal(const Problem& problem);

/// The host memory for a problem's arrays, its inputs and their answers.
Size host_bytes_needed(const Problem& problem);

struct Task {
  const Problem& problem;
  /// The shape in a saved file.
  Shape output_shape;
};

/// One input with its reference answer.
class Judge final : public TestVector {
 public:
  /// The error limit is `leniency` times the usual one. `task` must outlive the judge.
  Judge(const Task& task, Data data, std::uint64_t seed, double leniency = 1);
  /// Scales the input and the answer of `other`, so it computes no reference. Multiplying by a
  /// member's factor must be exact.
  Judge(const Judge& other, const std::function<std::complex<double>(Size member)>& factor);

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] const Data& data() const { return data_; }

  /// The error that the tolerance asks for, with no allowance for folding.
  [[nodiscard]] double requested_error() const;

  void write(int array, GuardedBuffer& buffer) const override;
  [[nodiscard]] const void* setup() const override { return data_.geometry.get(); }
  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& variant) const override;
  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override;
  void write_answer(int array, GuardedBuffer& buffer) const override;
  [[nodiscard]] Tolerance tolerance(int array, const VariantBase& variant) const override;

 private:
  struct Member {
    Values answer;
    /// What errors are divided by before they are squared, so that no size of values overflows.
    double unit = 1;
    /// The denominators of the relative l2 error and the relative largest error, over `unit`.
    double norm = 0;
    double peak = 0;
    bool cancels = false;
    /// The limit, in tolerances.
    double factor = 0;
  };

  [[nodiscard]] std::span<const std::complex<double>> values_of(Size member) const;
  void add_member(Values answer, double leniency);
  [[nodiscard]] double folding_allowance() const;
  [[nodiscard]] double allowance_for(const VariantBase& variant) const;
  template <class Real>
  [[nodiscard]] Verdict compare(const GuardedBuffer& output, double allowance) const;

  const Task& task_;
  const Problem& problem_;
  Data data_;
  std::vector<Member> members_;
  double folding_allowance_;
};

}  // namespace fftarena::nufft
