#include <fftarena/runtime/context.hpp>

#include <omp.h>

#include <algorithm>

#include <fmt/format.h>

namespace fftarena::kernels {

Context::Call::Call(Context& context, std::optional<void*> stream)
    : context_(context), callers_threads_(omp_get_max_threads()) {
  context.stream_ = context.enter(stream);
  omp_set_num_threads(context.threads_);
}

Context::Call::~Call() {
  omp_set_num_threads(callers_threads_);
  context_.stream_ = nullptr;
  context_.leave();
}

Context::Context(const fftarena_options& options)
    : options_(options), threads_(options.threads > 0 ? options.threads : omp_get_max_threads()) {}

void Context::check_array(const char* name, const void* array, Size bytes, Size alignment) const {
  if (bytes == 0) {
    return;
  }
  if (array == nullptr) {
    throw UsageError(fmt::format("{} is a null pointer", name));
  }
  if (reinterpret_cast<std::uintptr_t>(array) % alignment != 0) {
    throw UsageError(fmt::format("{} is not aligned to {} bytes", name, alignment));
  }
  check_access(name, array);
}

Size Context::workspace_bytes() const {
  Size total = 0;
  for (const auto& weak : scratch_) {
    if (const auto region = weak.lock()) {
      total = checked_sum(round_up(total, buffer_alignment), region->bytes);
    }
  }
  return total;
}

void Context::set_workspace(void* workspace, Size bytes) {
  if (options_.external_workspace == 0) {
    throw UsageError("this plan has a workspace of its own; plan with external_workspace");
  }
  check_array("workspace", workspace, bytes, 1);
  workspace_ = {static_cast<std::byte*>(workspace), bytes};
}

void Context::bind_workspace() {
  if (options_.external_workspace == 0) {
    return;
  }
  auto offset =
      static_cast<Size>(-reinterpret_cast<std::uintptr_t>(workspace_.data) % buffer_alignment);
  const Size usable = std::max<Size>(workspace_.bytes - offset, 0);
  if (const Size needed = workspace_bytes(); usable < needed) {
    throw UsageError(
        fmt::format("the plan needs a workspace of {} bytes, aligned to {}, and "
                    "fftarena_plan_set_workspace has given it {}",
                    needed, buffer_alignment, usable));
  }
  for (const auto& weak : scratch_) {
    if (const auto region = weak.lock()) {
      region->data = workspace_.data + offset;
      offset += round_up(region->bytes, buffer_alignment);
    }
  }
}

std::shared_ptr<Context::Region> Context::make_region(Size bytes) {
  if (bytes == 0) {
    return nullptr;
  }
  const bool is_callers = options_.allocate != nullptr;
  const std::shared_ptr<Region> region(new Region, [this, is_callers](const Region* own) {
    if (own->data != nullptr) {
      is_callers ? options_.release(options_.allocator, own->data) : release(own->data);
    }
    delete own;
  });
  void* memory = is_callers ? options_.allocate(options_.allocator, bytes) : allocate(bytes);
  *region = {static_cast<std::byte*>(memory), bytes};
  if (memory == nullptr) {
    throw OutOfMemory(fmt::format("allocating {} failed: out of memory", format_bytes(bytes)));
  }
  check_array("the allocator's memory", memory, bytes, buffer_alignment);
  return region;
}

Buffer Buffer::scratch(Context& context, Size bytes) {
  Buffer buffer;
  if (bytes > 0) {
    buffer.region_ = context.options_.external_workspace != 0
                         ? std::make_shared<Context::Region>(Context::Region{nullptr, bytes})
                         : context.make_region(bytes);
    std::erase_if(context.scratch_, [](const auto& weak) { return weak.expired(); });
    context.scratch_.push_back(buffer.region_);
  }
  return buffer;
}

}  // namespace fftarena::kernels
