#pragma once

#include "suites/lattice/arrays.hpp"
#include "suites/lattice/scan.hpp"

namespace fftarena::lattice {

/// One input with its reference answers.
class Judge final : public TestVector {
 public:
  Judge(const Problem& problem, Data data);
  /// `other`'s waves times a factor, with any setup. It scales `other`'s phases, with no new solve.
  Judge(const Judge& other, double factor, const std::shared_ptr<const Setup>& setup);

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const std::vector<double>& field() const { return answer_.field; }
  [[nodiscard]] const Extremes& extremes() const { return extremes_; }

  void write(int array, GuardedBuffer& buffer) const override;
  [[nodiscard]] const void* setup() const override { return data_.setup.get(); }
  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& variant) const override;
  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override;
  [[nodiscard]] Tolerance tolerance(int array, const VariantBase& variant) const override;

  /// Writes the phases or the field that the waves times `factor` give.
  void write_scaled_answer(double factor, int array, GuardedBuffer& buffer) const;
  /// For factors from 1 to 1 plus this, the field is linear in the factor to a quarter of its
  /// limit.
  [[nodiscard]] double linear_stretch() const;

 private:
  struct Answer {
    Answer(const Problem& problem, const Data& data);
    Answer(const Problem& problem, const Answer& other, double factor, const Setup& setup);

    void sum_field(const Problem& problem, const Setup& setup);

    std::array<std::vector<double>, 3> phases;
    std::vector<double> field;
    double misfit = 0;
    double periods = 0;
    /// What the error of the phases is measured against.
    double phase_scale = min_phase;
    /// The sum of |c|, which sets the rounding error of any sum of the gratings.
    double amplitude = 0;
    /// A bound on the field's second derivative with respect to a factor that scales the waves.
    double curvature = 0;
  };

  Judge(const Problem& problem, Answer answer, Data&& data);

  template <class Real>
  Verdict judge_as(const Arrays& arrays) const;
  std::optional<std::string> mask_fault(const Arrays& arrays, Numbers& figures) const;

  const Problem& problem_;
  Data data_;
  Answer answer_;
  Extremes extremes_;
  /// What the error of the field is measured against, and its limit.
  double field_scale_;
  double field_limit_;
};

/// What is wrong with the outputs of `finish`. They are compared with the variant's own field, so
/// that the limit is that of a few roundings.
std::optional<std::string> finishing_fault(const Problem& problem, const Arrays& arrays);

/// Why no answer in the problem's precision could be told from a wrong one, if the phases may go
/// through this many periods.
Refusal precision_refusal(const Problem& problem, double periods);

/// The memory that the judges and the arrays take.
Size host_bytes_needed(const Problem& problem);

}  // namespace fftarena::lattice
