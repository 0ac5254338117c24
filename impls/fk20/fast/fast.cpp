#include "impls/fk20/fast/fast.hpp"

#include "impls/fk20/common/device/launch.hpp"
#include "impls/fk20/common/pipeline_variant.hpp"

namespace fftarena::fk20 {
namespace {

class DeviceMachine final : public Machine {
 public:
  explicit DeviceMachine(Device& device) : device_(device) {}

  void run(const Job& job) override {
    std::visit([&](const auto& work) { launch(work, cuda::stream_of(device_)); }, job);
    ++launches_;
  }

  void wait() override { device_.synchronize(); }

  [[nodiscard]] Tasks tasks(Size count, Size rows) const override {
    return device_tasks(count, rows);
  }

  void in_phase(const char* name, const std::function<void()>& work) override {
    clock_.on_stream(name, cuda::stream_of(device_), work);
  }

  Numbers time_phases(const std::function<void()>& work) override {
    return clock_.time(device_, work);
  }

  [[nodiscard]] Size launches() const override { return launches_; }

 private:
  Owned<std::byte> allocate_bytes(Size bytes) override {
    const auto memory = std::make_shared<DeviceMemory>(device_, bytes);
    return {memory, memory->data()};
  }

  void write(void* to, std::span<const std::byte> bytes) override {
    device_.upload({to, 0}, bytes.data(), std::ssize(bytes));
    wait();
  }

  Device& device_;
  cuda::PhaseClock clock_;
  Size launches_ = 0;
};

class FastVariant final : public PipelineVariant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "fast",
            .description = "The whole pipeline on the GPU, with one layer of multiplications",
            .device = "cuda",
            .settings = {tables_setting("8 GiB, and half of what is free")}};
  }

  Numbers measure_ceilings(Device* device) const override { return device_ceilings(*device); }

 private:
  [[nodiscard]] std::unique_ptr<Machine> machine(const VariantContext& context) const override {
    return std::make_unique<DeviceMachine>(*context.device);
  }

  [[nodiscard]] Resources resources(const Problem& problem,
                                    const VariantContext& context) const override {
    const Size room = context.device->free_bytes();
    // The next width saves one window of 19, for twice the memory.
    const int bits =
        window_bits(problem, context.settings,
                    {.usual_bits = 14, .usual_bytes = std::min(8 * gibibyte, room / 2)});
    return {{bits, make_window_sums}, std::min(2 * gibibyte, room / 8)};
  }
};

}  // namespace

std::shared_ptr<Variant> fast_variant() {
  return std::make_shared<FastVariant>();
}

}  // namespace fftarena::fk20
