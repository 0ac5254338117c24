#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fftarena/mirrored_buffer.hpp>
#include <fftarena/nufft/variant.hpp>

#include "suites/nufft/data.hpp"

namespace fftarena::nufft {

/// A problem's arrays between guards, which variants take turns to use.
class Arrays {
 public:
  /// `device` is null for the host.
  Arrays(const Problem& problem, Device* device);

  [[nodiscard]] Buffers pointers() const;

  /// Each writes one part of an input, and poisons its guards; the second poisons the output too.
  /// On a device, they queue their copies on its stream.
  void load_points(const Data& data);
  void load_values(const Data& data);
  /// Loads what is not known to be there.
  void restore(const Data& data);
  void forget();

  /// Between the mirror and the device, on its stream.
  void upload_values();
  void download_output();
  /// Brings everything to the mirror, and waits.
  void fetch();

  /// These three look at the host's side.
  [[nodiscard]] const GuardedBuffer& output() const { return arrays_.back().buffer.host(); }
  [[nodiscard]] std::optional<std::string> stray_write() const;
  [[nodiscard]] std::optional<std::string> changed_input(const Data& data) const;

 private:
  struct Array {
    std::string name;
    MirroredBuffer buffer;
  };

  /// What each array but the output should hold, in their order.
  [[nodiscard]] static std::vector<std::span<const double>> contents(const Data& data);
  [[nodiscard]] std::size_t values_position() const { return arrays_.size() - 2; }
  void load(const Data& data, std::size_t first, std::size_t end);

  const Problem& problem_;
  Device* device_;
  /// The points' axes, the targets' axes, the input and the output.
  std::vector<Array> arrays_;
  const Data* points_held_ = nullptr;
  const Data* values_held_ = nullptr;
};

}  // namespace fftarena::nufft
