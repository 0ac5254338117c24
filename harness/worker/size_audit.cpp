#include "harness/worker/size_audit.hpp"

#include <fmt/format.h>

namespace fftarena {

Outcome SizeAudit::review(const Outcome& library) {
  library_ = library;
  const bool refused = library.status == "unsupported";
  if (!claim_) {
    return refused ? Outcome{"failed", "its size check takes this, but its library refuses: " +
                                           library.reason}
                   : library;
  }
  if (refused) {
    return {"unsupported", *claim_};
  }
  const bool right = library.status == "ok";
  return {right ? "wrong" : library.status,
          fmt::format("its size check declines this ({}), but its library {}", *claim_,
                      right ? "takes it and is right" : "does not refuse: " + library.reason)};
}

Json SizeAudit::json() const {
  return {{"claim", claim_ ? "declines" : "takes"},
          {"library", library_.status},
          {"reason", library_.reason.empty() ? Json() : Json(library_.reason)}};
}

}  // namespace fftarena
