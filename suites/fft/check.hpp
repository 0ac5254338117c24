#pragma once

#include <cstdint>
#include <memory>

#include <fftarena/suite.hpp>

#include "reference/fft/trigonometric.hpp"
#include "suites/fft/source.hpp"

namespace fftarena::fft {

enum class Method : std::uint8_t {
  /// Every element against FFTW in higher precision.
  full,
  /// An estimate of the l2 error, in O(N) time and with no copy of the data.
  projection,
};

/// Projection where a full reference would take more than a few seconds, but only for a DFT.
Method usual_method(const Problem& problem);

/// What one input's reference takes.
Size reference_bytes(const Problem& problem, Method method);

struct Limits {
  double l2;
  double max;
};

Limits accuracy_limits(const Problem& problem);

/// The worst member's errors, relative to that member's own answer.
struct Deviation {
  double l2 = 0;
  Size l2_member = 0;
  /// The largest error over the answer's peak, and that element's number.
  std::optional<double> max;
  Size max_element = 0;
};

/// The right answer to one input, in some form.
class Check : public Interface {
 public:
  /// Every value of the output must be finite.
  [[nodiscard]] virtual Deviation compare(const Side& side, const std::byte* output) const = 0;
  /// Only the full method has the answer itself.
  virtual void write_answer(const Side& /*side*/, std::byte* /*output*/) const {}
};

/// The largest magnitude in an input's answer, before any scaling. It computes a full reference.
double unscaled_peak(Problem problem, const Source& source);

/// A problem's transform in higher precision, on contiguous complex values, with its scale.
template <class High>
class ExactTransform {
 public:
  /// `problem` outlives it.
  explicit ExactTransform(const Problem& problem)
      : problem_(problem), dft_(problem.lengths(), problem.members(), problem.sign()) {}

  void operator()(std::complex<High>* data);

 private:
  const Problem& problem_;
  reference::Transform<High> dft_;
  std::optional<reference::TrigonometricTransform<High>> trigonometric_;
};

/// Makes one problem's checks, which share a plan for as long as this lives.
class CheckMaker {
 public:
  /// `problem` outlives it.
  CheckMaker(const Problem& problem, Method method);

  [[nodiscard]] Method method() const { return method_; }
  std::unique_ptr<Check> make(const Source& source, std::uint64_t seed);

 private:
  const Problem& problem_;
  Method method_;
  ExactTransform<double> in_double_;
  ExactTransform<long double> for_f64_;
};

}  // namespace fftarena::fft
