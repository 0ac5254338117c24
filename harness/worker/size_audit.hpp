#pragma once

#include "harness/results/record.hpp"

namespace fftarena {

/// Tests a variant's size check against its library, which is asked to plan whatever the check
/// says. A size that the check accepts must give a right answer, and the library must refuse one
/// that the check declines.
class SizeAudit {
 public:
  explicit SizeAudit(Refusal claim) : claim_(std::move(claim)) {}

  [[nodiscard]] bool declines() const { return claim_.has_value(); }

  /// Turns the library's outcome into the record's.
  Outcome review(const Outcome& library) {
    library_ = library;
    if (library.status == Status::unsupported) {
      return claim_
                 ? Outcome{Status::unsupported, *claim_}
                 : Outcome{Status::failed,
                           "its size check takes this, but its library refuses: " + library.reason};
    }
    if (!claim_) {
      return library;
    }
    const std::string opening = "its size check declines this (" + *claim_ + "), but its library ";
    return library.status == Status::ok
               ? Outcome{Status::wrong, opening + "takes it and is right"}
               : Outcome{library.status, opening + "does not refuse: " + library.reason};
  }

  [[nodiscard]] SizeCheck result() const { return {claim_ ? "declines" : "takes", library_}; }

 private:
  Refusal claim_;
  Outcome library_;
};

}  // namespace fftarena
