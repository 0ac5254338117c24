#include "impls/fk20/tests/emulated_launcher.hpp"

namespace fftarena::kernels::fk20 {

void EmulatedLink::copy(const Copy& rows) {
  for (Size row = 0; row < rows.rows; ++row) {
    std::memcpy(static_cast<std::byte*>(rows.to) + row * rows.to_pitch,
                static_cast<const std::byte*>(rows.from) + row * rows.from_pitch, rows.bytes);
  }
}

void EmulatedLink::join() {
  for (const Copy& rows : std::exchange(pending_, {})) {
    copy(rows);
  }
}

void EmulatedLauncher::run_own(const DeviceKernel& kernel) {
  kinds_.at(kernel.index()) = true;
  std::visit([&](const auto& work) { host_.for_each(work.items(), work); }, kernel);
}

}  // namespace fftarena::kernels::fk20
