// A device made of host memory, so that the harness's device paths are tested with no GPU. As
// `mock` it is like OpenCL, where the referee copies; as `mock-arithmetic` it is like CUDA.

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include <fftarena/array_arithmetic.hpp>
#include <fftarena/module.hpp>
#include <fftarena/phases.hpp>
#include <fftarena/text.hpp>

namespace fftarena {
namespace {

/// MOCK_BUSY=1,2 leaves work on another stream in the first and the second process that asks. They
/// are counted in the folder `waiters`.
bool is_busy_in_this_process() {
  const char* numbers = std::getenv("MOCK_BUSY");
  if (numbers == nullptr) {
    return false;
  }
  std::filesystem::create_directories("waiters/" + std::to_string(getpid()));
  const auto number = std::ranges::distance(std::filesystem::directory_iterator("waiters"));
  return std::ranges::count(split(numbers, ','), std::to_string(number)) > 0;
}

class MockDevice final : public Device {
 public:
  explicit MockDevice(ArrayArithmetic* given) : arithmetic_(given) {}

  ArrayArithmetic* arithmetic() override { return arithmetic_; }
  [[nodiscard]] Strings describe() const override { return {{"name", "Mock"}}; }
  [[nodiscard]] void* stream() const override { return nullptr; }
  [[nodiscard]] Size free_bytes() const override { return 64 * mebibyte - held_bytes(); }

  void upload(DeviceAddress to, const void* from, Size bytes) override {
    const TraceRange range("mock upload");
    std::memcpy(pointer(to), from, bytes);
  }
  void download(void* to, DeviceAddress from, Size bytes) override {
    const TraceRange range("mock download");
    std::memcpy(to, pointer(from), bytes);
  }
  void copy(DeviceAddress to, DeviceAddress from, Size bytes) override {
    std::memcpy(pointer(to), pointer(from), bytes);
  }

  void flush_cache() override { const TraceRange range("mock flush"); }
  void hold(double seconds) override {
    is_used_ = true;
    has_just_held_ = seconds == 0;
  }
  void synchronize() override {
    if (!has_just_held_) {
      since_work_ = Stopwatch();
    }
  }

  /// MOCK_SLOW_WAITS makes it a shared GPU. With MOCK_COLD_WAITS, only the first wait after an
  /// execution is slow, as in a process with many streams.
  void synchronize_all() override {
    static const bool is_left_busy = is_busy_in_this_process();
    const bool is_first_wait = !std::exchange(has_just_held_, false);
    double seconds = 0;
    if (is_left_busy) {
      seconds = 50e-3 - since_work_.seconds();
    } else if (std::getenv("MOCK_SLOW_WAITS") != nullptr ||
               (is_first_wait && std::getenv("MOCK_COLD_WAITS") != nullptr)) {
      seconds = 1e-3;
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  }

  /// MOCK_DISTURBANCES is how many rounds are disturbed, from the first on.
  std::optional<std::string> disturbance() override {
    const char* count = std::getenv("MOCK_DISTURBANCES");
    if (count == nullptr || rounds_++ >= parse_size(count)) {
      return std::nullopt;
    }
    return "the mock was too hot";
  }

  void start_clock() override { clock_ = Stopwatch(); }
  double stop_clock() override { return clock_.seconds(); }

  double measure_rate(const std::string& name, Size /*bytes*/) override {
    const Numbers rates{{ceiling::device_copy, 1e12},
                        {ceiling::upload, 4e10},
                        {ceiling::download, 5e10},
                        {ceiling::two_way, 2e10}};
    // The link is twice as fast for the readings at the start of a run as it is later.
    return rates.at(name) * (name != ceiling::device_copy && !is_used_ ? 2 : 1);
  }

 private:
  void* allocate(Size bytes) override { return std::aligned_alloc(256, round_up(bytes, 256)); }
  void release(void* handle) noexcept override { std::free(handle); }
  void pin(void* /*memory*/, Size /*bytes*/) override {}
  void unpin(void* /*memory*/) noexcept override {}

  ArrayArithmetic* arithmetic_;
  Stopwatch clock_;
  Stopwatch since_work_;
  Size rounds_ = 0;
  bool is_used_ = false;
  bool has_just_held_ = false;
};

}  // namespace
}  // namespace fftarena

FFTARENA_MODULE(registry) {
  using namespace fftarena;
  registry.add_device("mock", [] { return std::make_unique<MockDevice>(nullptr); });
  registry.add_device("mock-arithmetic",
                      [] { return std::make_unique<MockDevice>(&host_arithmetic()); });
}
