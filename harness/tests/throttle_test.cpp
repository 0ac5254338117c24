#include <catch2/catch_test_macros.hpp>

#include "harness/cuda/throttle.hpp"

namespace {

unsigned long long gpu_reasons = 0;
unsigned gpu_clock = 0;

}  // namespace

// This program stands in for NVML, as drivers before 535 have it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int nvmlInit_v2() {
  return 0;
}
extern "C" int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** gpu) {
  *gpu = &gpu_clock;
  return std::string_view(bus_id) == "0000:01:00.0" ? 0 : 6;
}
extern "C" int nvmlDeviceGetClockInfo(void* /*gpu*/, int which, unsigned* megahertz) {
  *megahertz = which == 1 ? gpu_clock : 0;
  return 0;
}
extern "C" int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/,
                                                         unsigned long long* reasons) {
  *reasons = gpu_reasons;
  return 0;
}
// NOLINTEND(readability-identifier-naming)

TEST_CASE("a card throttles if its hardware says so, or if its clock has fallen for a reason") {
  fftarena::cuda::ThrottleWatch watch("0000:01:00.0", "");
  const auto read = [&](unsigned long long reasons, unsigned clock) {
    gpu_reasons = reasons;
    gpu_clock = clock;
    return watch.read().value_or("steady");
  };
  CHECK(read(0x4, 1500) == "steady");
  CHECK(read(0x4, 1400) == "steady");
  CHECK(read(0x4, 1200) == "the GPU's power limit throttled it from 1400 to 1200 MHz");
  CHECK(read(0x4, 1200) == "steady");
  // Idle, and at the clock that its owner has set.
  CHECK(read(0x1 | 0x2, 300) == "steady");
  CHECK(read(0x20, 1450) == "steady");
  CHECK(read(0x20, 1250) == "the GPU was too hot, and throttled to 1250 MHz");
  CHECK(read(0x40, 1500) == "the GPU was too hot, and throttled to 1500 MHz");
  CHECK(read(0x8 | 0x80, 700) == "the GPU's power supply throttled it to 700 MHz");

  CHECK(!fftarena::cuda::ThrottleWatch("0000:02:00.0", "").read());
  CHECK(!fftarena::cuda::ThrottleWatch("0000:01:00.0", "libabsent.so").read());
}
