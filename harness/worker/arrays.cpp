#include "harness/worker/arrays.hpp"

#include <utility>

#include <fftarena/array_arithmetic.hpp>

namespace fftarena {
namespace {

/// A larger array gets the memory that a user's own would have.
constexpr Size max_fenced_bytes = 32 * mebibyte;
constexpr Size device_alignment = 256;

}  // namespace

Arrays::HostSide::HostSide(const std::vector<ArraySpec>& specs, Precision precision,
                           Device* pin_for) {
  for (const ArraySpec& spec : specs) {
    buffers.emplace_back(spec.bytes, spec.shift, poison_pattern(precision, buffers.size()),
                         pin_for);
  }
}

Arrays::Arrays(const std::vector<ArraySpec>& specs, HostSide& host, Device* device)
    : specs_(specs), host_(host), device_(device) {
  for (int array = 0; array < count(); ++array) {
    if (device == nullptr) {
      places_.push_back({host_.buffers[array].data()});
      continue;
    }
    DeviceAddress start = allocate_image(*device, array);
    start.offset += host_.buffers[array].front_bytes();
    places_.push_back({device->pointer(start), start});
  }
}

DeviceAddress Arrays::allocate_image(Device& device, int array) {
  const GuardedBuffer& buffer = host(array);
  const Use use = spec(array).use;
  if ((is_input(use) || use == Use::setup) && buffer.bytes() <= max_fenced_bytes) {
    const Size open_bytes = round_up(buffer.front_bytes() + buffer.bytes(), device_alignment);
    if (auto memory = device.allocate_fenced(open_bytes, GuardedBuffer::guard_bytes)) {
      return fenced_.emplace_back(std::move(memory))->start();
    }
  }
  return plain_.emplace_back(device, buffer.image_bytes()).at(0);
}

Arrays::Knowledge& Arrays::knowledge() {
  if (std::exchange(host_.user, this) != this) {
    knowledge_ = {};
  }
  return knowledge_;
}

std::vector<Arrays::Range> Arrays::ranges(int array, Part part) const {
  const GuardedBuffer& buffer = host(array);
  const Size front = buffer.front_bytes();
  if (part == Part::guards) {
    return {{-front, front}, {buffer.bytes(), GuardedBuffer::guard_bytes}};
  }
  if (part == Part::all) {
    return {{-front, buffer.image_bytes()}};
  }
  return std::vector<Range>(buffer.bytes() > 0 ? 1 : 0, {0, buffer.bytes()});
}

DeviceAddress Arrays::address(int array, Size offset) const {
  const DeviceAddress start = places_[array].address;
  return {start.handle, start.offset + offset};
}

void Arrays::upload(int array, Part part) const {
  if (device_ == nullptr) {
    return;
  }
  for (const auto [begin, bytes] : ranges(array, part)) {
    device_->upload(address(array, begin), host(array).data() + begin, bytes);
  }
}

void Arrays::download(int array, Part part) const {
  if (device_ == nullptr) {
    return;
  }
  for (const auto [begin, bytes] : ranges(array, part)) {
    device_->download(host(array).data() + begin, address(array, begin), bytes);
  }
}

void Arrays::poison(int array, Part part) const {
  ArrayArithmetic* on_device = device_ != nullptr ? device_->arithmetic() : nullptr;
  for (const auto [begin, bytes] : ranges(array, part)) {
    if (on_device != nullptr) {
      on_device->poison(places_[array].pointer + begin, bytes, host(array).pattern());
    } else {
      host(array).poison(begin, begin + bytes);
    }
  }
  if (on_device == nullptr) {
    upload(array, part);
  }
}

void Arrays::setting_setup_aside(const std::function<void()>& work) {
  const Knowledge before = knowledge();
  bool has_room = device_ != nullptr;
  for (int array = 0; array < count() && has_room; ++array) {
    if (const Size bytes = spec(array).bytes; is_setup(spec(array).use) && bytes > 0) {
      has_room = aside_.contains(array) || device_->free_bytes() > 4 * bytes;
      if (has_room) {
        device_->copy(aside_.try_emplace(array, *device_, bytes).first->second.at(0),
                      address(array, 0), bytes);
      }
    }
  }
  work();
  if (has_room) {
    for (const auto& [array, memory] : aside_) {
      device_->copy(address(array, 0), memory.at(0), spec(array).bytes);
    }
    device_->synchronize();
    knowledge() = before;
  }
}

std::optional<std::string> Arrays::stray_write() const {
  for (int array = 0; array < count(); ++array) {
    if (auto fault = host(array).stray_write(spec(array).name)) {
      return fault;
    }
  }
  return std::nullopt;
}

void Arrays::set_fences_closed(bool is_closed) const {
  for (const auto& memory : fenced_) {
    memory->set_closed(is_closed);
  }
}

}  // namespace fftarena
