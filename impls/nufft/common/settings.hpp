#pragma once

#include <fftarena/settings.hpp>

#include "impls/nufft/common/bins.hpp"

namespace fftarena::nufft {

inline Setting bin_setting(const char* description = "The cells along each axis of a bin") {
  return {.name = "bin",
          .default_value = "auto",
          .description = description,
          .choices = {"auto"},
          .maximum = longest_bin};
}

inline Setting piece_setting() {
  return {.name = "subproblem",
          .default_value = "auto",
          .description = "The most points that one block or thread takes of a bin",
          .choices = {"auto"},
          .maximum = Size{1} << 20};
}

/// Cubes of the `bin` setting's side, or else of the usual side for one, two or three dimensions.
inline Bins cubic_bins(const Gridding& gridding, const Settings& settings,
                       const std::array<Size, most_axes>& usual) {
  const std::size_t rank = gridding.lengths.size();
  return make_bins(gridding.lengths,
                   std::vector<Size>(rank, settings.number("bin", usual.at(rank - 1))));
}

}  // namespace fftarena::nufft
