#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fftarena/lattice/problem.hpp>

namespace fftarena::lattice {

enum class Kind : std::uint8_t { normal, bend, round, twist, file };
enum class Period : std::uint8_t { uniform, varying, file, number };
enum class Cell : std::uint8_t { strut, gyroid, schwarz_p, schwarz_d, file };
enum class Fill : std::uint8_t { ramp, file };

/// A problem, and where its inputs come from.
struct Scenario {
  Problem problem;
  Kind kind = Kind::bend;
  Period period = Period::uniform;
  /// For `Period::number`.
  double period_length = 0;
  Cell cell = Cell::strut;
  Fill fill = Fill::ramp;
  /// The axis of rotation: 0 for z, 1 for y, 2 for x.
  int axis = 0;
  /// g2 turns this many times as fast as g1.
  double q = 1;
};

/// A parsed case. The keys that an input file may decide are optional, and empty if not given.
struct Notation {
  Scenario rest;
  std::optional<Lengths> grid;
  std::optional<int> upsample;
  std::optional<Kind> kind;
  std::optional<Period> period;
  std::optional<Cell> cell;
  std::optional<Fill> fill;
  std::optional<double> q;
};

/// Throws UsageError.
Notation parse_notation(std::string_view text);

/// Throws UsageError.
void check_grid(const Lengths& grid);

/// The canonical spelling.
std::string to_string(const Scenario& scenario);

}  // namespace fftarena::lattice
