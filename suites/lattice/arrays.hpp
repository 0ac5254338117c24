#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fftarena/array_workload.hpp>
#include <fftarena/lattice/variant.hpp>
#include <fftarena/npy.hpp>

#include "suites/lattice/data.hpp"
#include "suites/lattice/scan.hpp"

namespace fftarena::lattice {

/// A view of a problem's arrays on the host.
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

  Arrays(const Problem& problem, HostArrays buffers) : problem_(problem), buffers_(buffers) {}

  /// Both list the arrays in the order of `Name`.
  static std::vector<ArraySpec> specs(const Problem& problem);
  static Buffers buffers_at(const ArrayPlaces& places);

  template <class Value>
  [[nodiscard]] const Value* values(Name name) const {
    return reinterpret_cast<const Value*>(buffers_[name].data());
  }
  [[nodiscard]] Shape shape(Name name) const;
  [[nodiscard]] static std::string label(Name name);
  void save(Name name, const std::filesystem::path& file) const;

  /// Finds a write into the bytes that pad the mask to a multiple of 4.
  [[nodiscard]] std::optional<std::string> stray_write() const;
  [[nodiscard]] std::optional<std::string> changed_input(const Data& data) const;

 private:
  [[nodiscard]] Size count(Name name) const;

  const Problem& problem_;
  HostArrays buffers_;
};

/// Fills an array with `value(i)`, in the working precision.
template <class Value>
void write_reals(const Problem& problem, GuardedBuffer& buffer, const Value& value) {
  with_real_type(problem.precision, [&]<class Real>(Real) {
    auto* to = reinterpret_cast<Real*>(buffer.data());
    const Size total = buffer.bytes() / Size{sizeof(Real)};
#pragma omp parallel for if (total > parallel_threshold)
    for (Size i = 0; i < total; ++i) {
      to[i] = static_cast<Real>(value(i));
    }
  });
}

/// Saves the inputs as files that `--input` takes, whose names start with `stem`.
Strings save_data(const Problem& problem, const Data& data, const std::string& stem);

}  // namespace fftarena::lattice
