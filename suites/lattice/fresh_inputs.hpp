#pragma once

#include "suites/lattice/judge.hpp"

namespace fftarena::lattice {

/// Fresh inputs: the main waves times a factor just beyond +1 or -1, with the sign alternating.
///
/// An iterative solver then needs as many steps as on the main input, and cannot start from its
/// last solution. The phases are linear in the factor, and the field is nearly linear over the
/// short interval that the factors come from. So each input is a mixture of that interval's two
/// ends, and the harness can check every node without a new reference.
class FreshInputs {
 public:
  /// `problem` and `main` must outlive it.
  FreshInputs(const Problem& problem, const Judge& main);

  TrialInput next();

 private:
  const Problem& problem_;
  const Judge& main_;
  /// The ends of the positive interval, and of the negative one.
  std::vector<std::unique_ptr<TestVector>> ends_;
  Size count_ = 0;
};

}  // namespace fftarena::lattice
