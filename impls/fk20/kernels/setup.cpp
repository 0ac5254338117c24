#include "impls/fk20/kernels/setup.hpp"

#include <fmt/format.h>

#include "impls/fk20/kernels/invalid_log.hpp"

namespace fftarena::kernels::fk20 {

Buffer read_powers(Launcher& launcher, const void* g1_monomial, Size count) {
  const Buffer bytes(launcher.context, bytes_for<Compressed>(count));
  Buffer powers(launcher.context, bytes_for<Affine>(count));
  InvalidLog invalid(launcher.context);
  launcher.context.copy(bytes.data(), g1_monomial, bytes.bytes());
  launcher.run(
      ReadPointsKernel{bytes.data<Compressed>(), powers.data<Affine>(), count, invalid.from(0)});
  if (const auto code = invalid.take()) {
    throw UsageError(
        fmt::format("point {} of g1_monomial {}", *code / point_faults, point_fault_text(*code)));
  }
  return powers;
}

}  // namespace fftarena::kernels::fk20
