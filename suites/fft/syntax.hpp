#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include <fftarena/fft/problem.hpp>
#include <fftarena/notation.hpp>

namespace fftarena::fft {

using Norm = Problem::Norm;
using Kind = Problem::Kind;

// In the order of their enumerations.
inline const Names norm_names{"none", "backward", "ortho", "forward"};
inline const Names kind_names{"dft",  "dct1", "dct2", "dct3", "dct4",
                              "dst1", "dst2", "dst3", "dst4"};

/// In a Syntax, for a stride that was left out.
inline constexpr Size default_stride = std::numeric_limits<Size>::min();

/// A case as it was written. What it leaves out is empty.
struct Syntax {
  std::optional<bool> in_place;
  std::optional<Domain> domain;
  std::optional<Direction> direction;
  bool may_destroy_input = false;
  /// With `chosen_axes`, these are the whole array's.
  std::vector<Axis> axes;
  std::vector<Axis> batch;
  bool interleaved = false;
  std::optional<Size> offset;
  std::optional<Size> memory;
  /// Those of `axes=`.
  std::vector<Size> chosen_axes;
  Norm norm = Norm::none;
  Kind kind = Kind::dft;

  /// The positions in `axes` of those that are transformed. A real DFT halves the last of them.
  /// Throws UsageError.
  [[nodiscard]] std::vector<std::size_t> transformed_axes() const;
};

/// How a problem's elements make an array in a file.
struct FileOrder {
  /// The problem's batch, but perhaps with axes of length 1, or with a merged axis still apart.
  std::vector<Axis> batch;
  /// For each of the file's axes, its position among the batch's and then the transform's.
  std::vector<std::size_t> axes;

  bool operator==(const FileOrder&) const = default;
};

/// The batch's axes and then the transform's, or if `interleaved`, the other way round.
FileOrder plain_order(const Problem& problem, bool interleaved);

struct Scenario {
  Problem problem;
  FileOrder order;
};

/// Throws UsageError.
Syntax parse_syntax(std::string_view text);

/// Fills in the defaults, and checks the whole. The order is that of `axes=`, or else that of the
/// canonical spelling. Throws UsageError.
Scenario make_scenario(const Syntax& syntax, Precision precision);

/// Without the axes of stride 0, whose elements are all one.
Layout without_broadcast(Layout layout);

}  // namespace fftarena::fft
