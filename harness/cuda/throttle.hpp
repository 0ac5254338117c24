#pragma once

#include <optional>
#include <string>

namespace fftarena::cuda {

/// Asks the driver's management library, NVML, whether a GPU has lowered its clock. Where that
/// library is missing or does not tell, the GPU counts as unthrottled.
class ThrottleWatch {
 public:
  /// `bus_id` is as cudaDeviceGetPCIBusId gives it.
  explicit ThrottleWatch(const std::string& bus_id, const char* library = "libnvidia-ml.so.1");

  /// Call it while the GPU is busy. Returns a message if the GPU is throttled.
  std::optional<std::string> read();

 private:
  // NVML's header is not in every toolkit. Its functions return 0 for success.
  using ReadReasons = int(void* gpu, unsigned long long* reasons);
  using ReadClock = int(void* gpu, int which, unsigned* megahertz);

  void* gpu_ = nullptr;
  ReadReasons* read_reasons_ = nullptr;
  ReadClock* read_clock_ = nullptr;
  unsigned max_clock_ = 0;
  unsigned last_clock_ = 0;
};

}  // namespace fftarena::cuda
