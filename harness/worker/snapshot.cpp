#include "harness/worker/snapshot.hpp"

#include <algorithm>

#include <fftarena/array_arithmetic.hpp>
#include <fftarena/phases.hpp>

namespace fftarena {
namespace {

constexpr Size word_size = sizeof(std::uint32_t);

int sample_count(const ArraySpec& spec) {
  const Size words = is_output(spec.use) ? spec.bytes / word_size : 0;
  return static_cast<int>(std::min<Size>(words, ArrayArithmetic::max_samples));
}

}  // namespace

Snapshot::Snapshot(const std::vector<ArraySpec>& specs, Device* device) : device_(device) {
  for (const ArraySpec& spec : specs) {
    taken_.resize(taken_.size() + sample_count(spec));
  }
  now_ = taken_;
  if (device != nullptr && device->arithmetic() != nullptr) {
    on_device_ = DeviceMemory(*device, 2 * word_size * std::ssize(taken_));
  }
}

std::uint32_t* Snapshot::device_words(int half) const {
  return reinterpret_cast<std::uint32_t*>(on_device_.data()) + half * std::ssize(taken_);
}

void Snapshot::sample(const Arrays& arrays, bool on_device, std::uint32_t* to) const {
  ArrayArithmetic& arithmetic = on_device ? *device_->arithmetic() : host_arithmetic();
  for (int array = 0; array < arrays.count(); ++array) {
    const ArraySpec& spec = arrays.spec(array);
    const int count = sample_count(spec);
    if (count > 0 && (spec.is_transferred || !transferred_only_)) {
      arithmetic.sample(on_device ? arrays.places()[array].pointer : arrays.host(array).data(),
                        spec.bytes, count, to);
      to += count;
    }
  }
}

void Snapshot::take_on_host(const Arrays& arrays, bool transferred_only) {
  transferred_only_ = transferred_only;
  sample(arrays, false, taken_.data());
  is_taken_ = true;
  is_on_device_ = false;
}

void Snapshot::take_on_device(const Arrays& arrays) {
  transferred_only_ = false;
  sample(arrays, true, device_words(0));
  is_taken_ = is_on_device_ = true;
}

bool Snapshot::has_changed(const Arrays& arrays) {
  Size words = 0;
  for (int array = 0; array < arrays.count(); ++array) {
    const ArraySpec& spec = arrays.spec(array);
    words += spec.is_transferred || !transferred_only_ ? sample_count(spec) : 0;
  }
  if (!is_taken_ || words == 0) {
    return false;
  }
  if (on_device_) {
    sample(arrays, true, device_words(1));
    device_->download(now_.data(), on_device_.at(word_size * std::ssize(taken_)),
                      word_size * words);
    if (is_on_device_) {
      device_->download(taken_.data(), on_device_.at(0), word_size * words);
    }
    device_->synchronize();
  } else {
    for (int array = 0; array < arrays.count(); ++array) {
      if (is_output(arrays.spec(array).use)) {
        arrays.download(array, Arrays::Part::array);
      }
    }
    wait_for(device_);
    sample(arrays, false, now_.data());
  }
  return !std::equal(taken_.begin(), taken_.begin() + words, now_.begin());
}

}  // namespace fftarena
