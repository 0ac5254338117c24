#pragma once

#include <map>

#include "harness/worker/arrays.hpp"
#include "harness/worker/mixer.hpp"

namespace fftarena {

/// The memory that all variants of one problem share. Each part is made when it is first wanted.
class ArrayStore {
 public:
  ArrayStore(std::vector<ArraySpec> specs, Precision precision)
      : specs_(std::move(specs)), precision_(precision) {}

  [[nodiscard]] const std::vector<ArraySpec>& specs() const { return specs_; }

  /// Plans that must work on other arrays than their own get the second `set` too.
  Arrays& arrays(Residence residence, Device* device, int set) {
    Device* pin_for = residence == Residence::host ? nullptr : device;
    Device* home = residence == Residence::device ? device : nullptr;
    auto& host = host_sides_.try_emplace({pin_for, set}, specs_, precision_, pin_for).first->second;
    return arrays_.try_emplace({&host, home}, specs_, host, home).first->second;
  }

  /// On the arrays' device if that has arithmetic and room, and else on the host.
  Mixer& mixer(const Arrays& arrays) {
    Device* device = arrays.device();
    const bool is_usable =
        device != nullptr && device->arithmetic() != nullptr &&
        (mixers_.contains(device) || device->free_bytes() > 2 * Mixer::room_for_vector(arrays));
    Device* home = is_usable ? device : nullptr;
    return mixers_.try_emplace(home, precision_, home).first->second;
  }

 private:
  std::vector<ArraySpec> specs_;
  Precision precision_;
  /// By the device that they are pinned for, and the set.
  std::map<std::pair<Device*, int>, Arrays::HostSide> host_sides_;
  std::map<std::pair<const Arrays::HostSide*, Device*>, Arrays> arrays_;
  std::map<Device*, Mixer> mixers_;
};

}  // namespace fftarena
