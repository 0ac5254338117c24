#pragma once

#include <map>
#include <memory>

#include <fftarena/array_workload.hpp>
#include <fftarena/fft/variant.hpp>

#include "suites/fft/check.hpp"
#include "suites/fft/coverage.hpp"

namespace fftarena::fft {

/// One in place, else the input's and the output's.
std::vector<ArraySpec> array_specs(const Problem& problem);

/// Whether a variant may overwrite the input, out of place.
bool destroys_input(const Problem& problem, const VariantBase& variant);

/// What the judges of one problem share.
struct Judging {
  /// `scenario` outlives it.
  Judging(const Scenario& scenario, Method method);

  const Problem& problem;
  Side input;
  Side output;
  FileView input_file;
  FileView output_file;
  CheckMaker checks;
  /// By array: what the sides in it cover together.
  std::vector<Coverage> coverages;
};

/// One input, its reference answer, and all that an execution on it must respect.
class Judge final : public TestVector {
 public:
  /// Computes the reference. The limits are `leniency` times the usual ones. `judging` outlives it.
  Judge(Judging& judging, Source source, std::uint64_t seed, double leniency = 1);

  [[nodiscard]] const Source& source() const { return source_; }

  void write(int array, GuardedBuffer& buffer) const override;
  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& variant) const override;
  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override;

  [[nodiscard]] bool stores_answer() const override { return method_ == Method::full; }
  void write_answer(int array, GuardedBuffer& buffer) const override;
  [[nodiscard]] Tolerance tolerance(int array, const VariantBase& variant) const override;

  /// After an execution on this input skewed.
  [[nodiscard]] Observation observe_skewed(const GuardedBuffer& output) const;

 private:
  using Fault = std::optional<std::string>;

  [[nodiscard]] Verdict judge_values(const GuardedBuffer& output) const;
  [[nodiscard]] Fault changed_input(const GuardedBuffer& input) const;
  [[nodiscard]] Fault touched_gap(HostArrays arrays) const;

  const Judging& judging_;
  const Problem& problem_;
  Source source_;
  const Side& output_;
  Method method_;
  Limits limits_;
  std::unique_ptr<Check> check_;
  /// What `judge_values` found, by a digest of the output. Most variants repeat themselves to the
  /// bit.
  mutable std::map<std::uint64_t, Verdict> verdicts_;
  /// The digest of an input buffer that was found unchanged.
  mutable std::optional<std::uint64_t> intact_input_;
};

}  // namespace fftarena::fft
