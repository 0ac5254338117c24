#pragma once

#include <stdexcept>

namespace fftarena {

/// Bad usage or bad input. The program prints the message and exits with code 2, and a kernel
/// library returns FFTARENA_INVALID_ARGUMENT.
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

/// An allocation failed, on the host or on a device.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fftarena
