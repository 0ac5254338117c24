#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <fftarena/fft/problem.hpp>

namespace fftarena::fft {

/// A case as it was written. What it leaves out is empty, and a stride left out is 0.
struct Syntax {
  std::optional<bool> in_place;
  std::optional<Domain> domain;
  std::optional<Direction> direction;
  bool may_destroy_input = false;
  std::vector<Axis> axes;
  std::vector<Axis> batch;
  bool interleaved = false;
  std::optional<Size> offset;
  std::optional<Size> memory;
};

/// Throws UsageError.
Syntax parse_syntax(std::string_view text);

/// Fills in the defaults, and checks the whole. Throws UsageError.
Problem make_problem(const Syntax& syntax, Precision precision);

}  // namespace fftarena::fft
