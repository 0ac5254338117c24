#pragma once

#include <memory>
#include <vector>

#include <fftarena/fft/variant.hpp>
#include <fftarena/guarded_buffer.hpp>

#include "suites/fft/source.hpp"

namespace fftarena::fft {

/// A problem's input and output in host memory, which variants take turns to use.
class HostArrays {
 public:
  HostArrays(const Problem& problem, Device* pin_for);

  /// One in place, else the input's and the output's.
  [[nodiscard]] std::vector<GuardedBuffer>& all() { return buffers_; }
  [[nodiscard]] GuardedBuffer& input() { return buffers_.front(); }
  [[nodiscard]] GuardedBuffer& output() { return buffers_.back(); }
  [[nodiscard]] Buffers pointers() { return {input().data(), output().data()}; }

  /// Writes the input, and poisons everything else.
  void load(const Source& source);

  /// Writes the input unless it is known to be there.
  void restore(const Source& source);
  void forget_input() { held_ = nullptr; }

 private:
  std::vector<GuardedBuffer> buffers_;
  const Source* held_ = nullptr;
};

/// The same in device memory, guards and all. Pinned host arrays are its mirror.
class DeviceArrays {
 public:
  DeviceArrays(const Problem& problem, Device& device, HostArrays& mirror);

  [[nodiscard]] Buffers pointers() const;

  /// These four queue their copies on the device's stream.
  void load(const Source& source);
  void restore(const Source& source);
  void upload_input();
  void download_output();

  /// Brings everything to the mirror, and waits.
  void fetch();
  void forget_input() { held_ = nullptr; }

 private:
  [[nodiscard]] DeviceAddress input() const;
  [[nodiscard]] DeviceAddress output() const;

  Device& device_;
  HostArrays& mirror_;
  Size input_bytes_;
  Size output_bytes_;
  std::vector<DeviceMemory> images_;
  const Source* held_ = nullptr;
  /// A copy of the input that `restore` uses, where there is room for one.
  DeviceMemory spare_;
  const Source* spare_holds_ = nullptr;
};

}  // namespace fftarena::fft
