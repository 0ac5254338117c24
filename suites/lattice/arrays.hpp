#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fftarena/lattice/variant.hpp>
#include <fftarena/mirrored_buffer.hpp>
#include <fftarena/npy.hpp>

#include "suites/lattice/data.hpp"

namespace fftarena::lattice {

/// A problem's guarded buffers, on the host or on one device.
class Arrays {
 public:
  /// As in `Buffers`: the inputs, then what `execute` writes, then what `finish` does.
  enum Name : std::uint8_t {
    waves,
    fill,
    phases,
    field,
    normalised,
    ranged,
    bordered,
    filled,
    mask
  };

  Arrays(const Problem& problem, Device* device);

  [[nodiscard]] Buffers pointers() const;

  /// Writes the inputs, and poisons the outputs and the guards.
  void load(const Data& data);
  /// Loads the data unless it is there.
  void restore(const Data& data);
  /// After anything that may have overwritten the inputs.
  void forget() { held_ = nullptr; }

  void upload_waves() const;
  void download_field() const;

  /// Waits, and brings everything to the host, where the functions below look at it.
  void fetch() const;

  template <class Value>
  [[nodiscard]] const Value* values(Name name) const {
    return reinterpret_cast<const Value*>(buffers_[name].host().data());
  }
  [[nodiscard]] Shape shape(Name name) const;
  [[nodiscard]] static std::string label(Name name);
  void save(Name name, const std::filesystem::path& file) const;

  [[nodiscard]] std::optional<std::string> stray_write() const;
  [[nodiscard]] std::optional<std::string> changed_input(const Data& data) const;

  /// Waits, and gives a hash of the phases and the field.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  [[nodiscard]] Size count(Name name) const;

  const Problem& problem_;
  Device* device_;
  std::vector<MirroredBuffer> buffers_;
  const Data* held_ = nullptr;
};

}  // namespace fftarena::lattice
