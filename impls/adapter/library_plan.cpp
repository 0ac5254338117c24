#include "impls/adapter/library_plan.hpp"

#include <span>

#include <fftarena/phases.hpp>

namespace fftarena::adapter {
namespace {

fftarena_options options_for(const VariantContext& context) {
  fftarena_options options{};
  options.struct_size = sizeof(options);
  options.threads = context.threads;
  options.tune = context.timed ? 1 : 0;
  options.external_workspace = 1;
  return options;
}

Numbers query(decltype(fftarena_plan_metrics)* ask, fftarena_plan* plan) {
  const fftarena_value* values = nullptr;
  std::size_t count = 0;
  check(ask(plan, &values, &count));
  Numbers numbers;
  for (const auto& [name, value] : std::span(values, count)) {
    numbers[name] = value;
  }
  return numbers;
}

}  // namespace

void check(fftarena_status status) {
  if (status == FFTARENA_UNSUPPORTED) {
    throw Unsupported(fftarena_last_error());
  }
  if (status != FFTARENA_SUCCESS) {
    throw std::runtime_error(fftarena_last_error());
  }
}

int backend_of(const VariantContext& context) {
  return context.device != nullptr ? FFTARENA_CUDA : FFTARENA_HOST;
}

int precision_code(Precision precision) {
  return precision == Precision::f32 ? FFTARENA_F32 : FFTARENA_F64;
}

Strings cufft_version() {
  const char* version = nullptr;
  check(fftarena_cufft_version(&version));
  return {{"cuFFT", version}};
}

Refusal memory_refusal(const VariantContext& context, Size bytes) {
  return context.device != nullptr ? shortage(bytes, "device", context.device->free_bytes())
                                   : shortage(bytes, "host", available_host_bytes());
}

Refusal refusal(const VariantContext& context, Size array_bytes, const Estimate& estimate) {
  const fftarena_options options = options_for(context);
  std::size_t bytes = 0;
  try {
    check(estimate(&options, &bytes));
  } catch (const Unsupported& reason) {
    return reason.what();
  }
  return memory_refusal(context, checked_sum(array_bytes, static_cast<Size>(bytes)));
}

LibraryPlan::LibraryPlan(const VariantContext& context, const Create& create)
    : device_(context.device) {
  fftarena_options options = options_for(context);
  if (device_ != nullptr) {
    options.allocator = this;
    options.allocate = [](void* allocator, std::size_t bytes) -> void* {
      auto& self = *static_cast<LibraryPlan*>(allocator);
      try {
        DeviceMemory memory(*self.device_, static_cast<Size>(bytes));
        void* start = memory.data();
        self.allocations_[start] = std::move(memory);
        return start;
      } catch (const OutOfMemory&) {
        return nullptr;
      }
    };
    options.release = [](void* allocator, void* memory) {
      static_cast<LibraryPlan*>(allocator)->allocations_.erase(memory);
    };
  }
  fftarena_plan* plan = nullptr;
  check(create(&options, &plan));
  plan_.reset(plan);
  provide_workspace();
}

void LibraryPlan::provide_workspace() {
  std::size_t bytes = 0;
  check(fftarena_plan_workspace_bytes(get(), &bytes));
  if (bytes <= workspace_bytes_) {
    return;
  }
  // The old one goes first, so that the two are never held together.
  workspace_bytes_ = 0;
  device_workspace_ = {};
  host_workspace_ = {};
  if (device_ != nullptr) {
    device_workspace_ = DeviceMemory(*device_, static_cast<Size>(bytes));
  } else {
    host_workspace_ = HostMemory(static_cast<Size>(bytes));
  }
  check(fftarena_plan_set_workspace(
      get(), device_ != nullptr ? device_workspace_.data() : host_workspace_.data(), bytes));
  workspace_bytes_ = bytes;
}

Numbers LibraryPlan::metrics() const {
  return query(fftarena_plan_metrics, get());
}

Numbers LibraryPlan::time_phases(const std::function<void()>& execute) const {
  check(fftarena_plan_time_next(get()));
  if (device_ != nullptr) {
    device_->hold(phase_head_start);
  }
  execute();
  return query(fftarena_plan_phase_times, get());
}

}  // namespace fftarena::adapter
