#pragma once

#include <stdexcept>

namespace fftarena {

/// Bad usage or bad input. The program prints the message and exits with code 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A refusal that shows only while planning. The record says `unsupported`, with the message as
/// its reason. Any other exception from a variant makes the record `failed`.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fftarena
