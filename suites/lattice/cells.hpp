#pragma once

#include <vector>

#include "suites/lattice/scenario.hpp"

namespace fftarena::lattice {

inline constexpr Lengths generated_cell_lengths{32, 32, 32};

/// Not for `Cell::file`. Sample p of an axis is at p / 32 of the cell.
std::vector<double> generate_cell(Cell cell);

}  // namespace fftarena::lattice
