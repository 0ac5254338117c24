#pragma once

namespace fftarena {

/// What a user may choose about a comparison.
struct Rules {
  double least_slowdown_percent = 5;
  bool accuracy_only = false;
};

}  // namespace fftarena
