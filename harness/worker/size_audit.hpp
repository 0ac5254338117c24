#pragma once

#include <string>

#include <fftarena/variant.hpp>

#include "harness/core/json.hpp"

namespace fftarena {

/// A record's `status` and `reason`.
struct Outcome {
  std::string status;
  std::string reason;
};

/// Holds a size check's claim against its library, which is asked to plan whatever the claim is.
/// What the check takes must be right, and what it declines the library must refuse.
class SizeAudit {
 public:
  explicit SizeAudit(Refusal claim) : claim_(std::move(claim)) {}

  [[nodiscard]] bool declines() const { return claim_.has_value(); }

  /// From how the library fared, to how the variant did.
  Outcome review(const Outcome& library);

  /// The record's `size_check`.
  [[nodiscard]] Json json() const;

 private:
  Refusal claim_;
  Outcome library_;
};

}  // namespace fftarena
