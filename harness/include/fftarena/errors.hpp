#pragma once

#include <fftarena/runtime/errors.hpp>

namespace fftarena {

/// Makes the record `wrong`. It is for a wrapper that sees a fault which the judge cannot, such as
/// a Python result of another shape, or a write past the end of an adapter's copy.
class WrongResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fftarena
