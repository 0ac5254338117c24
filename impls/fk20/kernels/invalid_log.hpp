#pragma once

#include <fftarena/runtime/context.hpp>

#include "impls/fk20/kernels/arithmetic/curve.hpp"
#include "impls/fk20/kernels/user_data.hpp"

namespace fftarena::kernels::fk20 {

/// The memory behind InvalidIndex.
class InvalidLog {
 public:
  explicit InvalidLog(Context& context)
      : context_(context), lowest_(Buffer::copy_of(context, std::vector{InvalidIndex::none})) {}

  [[nodiscard]] InvalidIndex from(Size offset) const {
    return {lowest_.data<unsigned long long>(), offset};
  }

  /// Waits for the stream, and then returns and clears what was recorded.
  std::optional<Size> take() {
    auto lowest = InvalidIndex::none;
    context_.copy(&lowest, lowest_.data(), sizeof(lowest));
    if (lowest == InvalidIndex::none) {
      return std::nullopt;
    }
    context_.copy(lowest_.data(), &InvalidIndex::none, sizeof(lowest));
    return static_cast<Size>(lowest);
  }

 private:
  Context& context_;
  Buffer lowest_;
};

/// For what a kernel records of a point: point_faults times its index, plus its PointFault.
inline const char* point_fault_text(Size code) {
  constexpr std::array<const char*, point_faults> faults{
      "is malformed: its flags are wrong, or its x is not below p", "is not on the curve",
      "is outside the subgroup"};
  return faults.at(code % point_faults);
}

}  // namespace fftarena::kernels::fk20
