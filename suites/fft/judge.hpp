#pragma once

#include <map>
#include <memory>

#include "suites/fft/arrays.hpp"
#include "suites/fft/check.hpp"

namespace fftarena::fft {

/// One input, its reference answer, and all that an execution on it must respect.
class Judge {
 public:
  /// Computes the reference. `problem` outlives the judge.
  Judge(const Problem& problem, Source source, CheckMaker& checks, std::uint64_t seed);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Side& output() const { return output_; }

  /// The arrays were loaded with this input, and then a plan executed. It overwrites them.
  Verdict judge(HostArrays& arrays, bool may_destroy_input) const;

  /// The same, but the arrays were loaded with this input skewed.
  [[nodiscard]] Observation observe_skewed(const GuardedBuffer& output) const;

 private:
  using Fault = std::optional<std::string>;

  [[nodiscard]] Verdict judge_values(const GuardedBuffer& output) const;
  [[nodiscard]] Fault changed_input(const GuardedBuffer& input) const;
  [[nodiscard]] Fault stray_write(HostArrays& arrays) const;

  const Problem& problem_;
  Source source_;
  Side output_;
  Method method_;
  std::unique_ptr<Check> check_;
  /// What `judge_values` found, by a digest of the output. Most variants repeat themselves to the
  /// bit.
  mutable std::map<std::uint64_t, Verdict> verdicts_;
  /// The digest of an input buffer that was found unchanged.
  mutable std::optional<std::uint64_t> intact_input_;
};

}  // namespace fftarena::fft
