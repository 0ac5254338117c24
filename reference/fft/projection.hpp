#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "reference/fft/probe.hpp"

namespace fftarena::reference {

/// Some consecutive elements of one row of one member of a batch.
struct Run {
  Size member;
  Size row;
  Size begin;
  Size count;
};

/// Supplies a run's values. It is called from many threads at once.
using Reader = std::function<void(const Run& run, std::complex<double>* values)>;

/// How much of each row is stored: all n values, or the first n/2 + 1 of a Hermitian spectrum.
enum class Storage : std::uint8_t { whole, half_spectrum };

/// Checks y = DFT(x) in O(N) time and O(1) memory, with every element taking part.
///
/// Let v be the tensor product of a probe for each axis. The DFT matrix is symmetric, so
/// sum(v y) = sum(DFT(v) x), and DFT(v) is the tensor product of the probes' transforms. The mean
/// square of the two sides' difference over the draws estimates the squared norm of y's error.
template <class Real>
class Projection {
 public:
  /// One member's side of the equation, and its squared norm.
  struct Sums {
    Draws<Real> projections{};
    Real energy = 0;
  };

  Projection(const Lengths& lengths, int sign, std::uint64_t seed);

  [[nodiscard]] std::vector<Sums> of_input(Size members, Storage storage, const Reader& read) const;
  [[nodiscard]] std::vector<Sums> of_output(Size members, Storage storage,
                                            const Reader& read) const;

  /// The estimate of |y - DFT(x)|, and the exact |DFT(x)|.
  [[nodiscard]] static Real error_norm(const Sums& input, const Sums& output);
  [[nodiscard]] Real answer_norm(const Sums& input) const;

 private:
  using Probes = std::vector<Probe<Real>>;

  [[nodiscard]] std::vector<Sums> project(const Probes& probes, Size members, Storage storage,
                                          const Reader& read) const;
  [[nodiscard]] Draws<Real> weigh(const Probes& probes, const Run& run,
                                  std::complex<Real>* values) const;

  Lengths lengths_;
  Probes output_probes_;
  Probes input_probes_;
};

}  // namespace fftarena::reference
