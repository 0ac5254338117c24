#pragma once

#include <fftarena/suite.hpp>

#include "suites/lattice/arrays.hpp"
#include "suites/lattice/scan.hpp"

namespace fftarena::lattice {

/// One input with its reference answers.
class Judge {
 public:
  Judge(const Problem& problem, Data data);

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const std::vector<double>& field() const { return answer_.field; }
  [[nodiscard]] const Extremes& extremes() const { return extremes_; }

  /// `misfit` and `periods`, which no variant changes.
  [[nodiscard]] Numbers facts() const;

  /// Also sets the `figures` that `Accuracy` has no place for.
  [[nodiscard]] Verdict judge(const Arrays& arrays, Numbers& figures) const;

 private:
  struct Answer {
    Answer(const Problem& problem, const Data& data);

    std::array<std::vector<double>, 3> phases;
    std::vector<double> field;
    double misfit = 0;
    double periods = 0;
    /// What the error of the phases is measured against.
    double phase_scale = least_phase;
    /// The sum of |c|, which sets the rounding error of any sum of the gratings.
    double amplitude = 0;
  };

  template <class Real>
  Verdict judge_as(const Arrays& arrays, Numbers& figures) const;
  template <class Real>
  std::optional<std::string> finishing_fault(const Arrays& arrays) const;
  std::optional<std::string> mask_fault(const Arrays& arrays, Numbers& figures) const;

  const Problem& problem_;
  Data data_;
  Answer answer_;
  Extremes extremes_;
  /// What the error of the field is measured against, and its limit.
  double field_scale_;
  double field_limit_;
};

/// Why no answer in the problem's precision could be told from a wrong one, if the phases may go
/// through this many periods.
Refusal precision_refusal(const Problem& problem, double periods);

/// For the judges and the arrays.
Size host_bytes_needed(const Problem& problem);

}  // namespace fftarena::lattice
