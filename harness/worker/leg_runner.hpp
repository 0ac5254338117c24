#pragma once

#include "harness/worker/sampler.hpp"

namespace fftarena {

/// Takes a plan's samples a leg at a time, when the parent says so.
class LegRunner {
 public:
  /// Both outlive it. It warms up.
  LegRunner(Sampler& sampler, Executor& executor, bool has_device);

  [[nodiscard]] const BuildTraits& traits() const { return traits_; }

  Leg run(const LegShape& shape);

 private:
  Sampler& sampler_;
  Executor& executor_;
  BuildTraits traits_;
  bool is_pinned_ = false;
};

}  // namespace fftarena
