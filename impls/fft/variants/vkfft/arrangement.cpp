#include "impls/fft/variants/vkfft/arrangement.hpp"

#include <algorithm>
#include <ranges>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::fft {
namespace {

struct Part {
  Axis axis;
  bool is_transformed;
};

bool is_halved(const Problem& problem) {
  return problem.is_real_to_complex() || problem.is_complex_to_real();
}

/// Fastest first, but a real transform's last axis goes first whatever its stride.
std::vector<Part> ordered_parts(const Problem& problem) {
  const auto axes = strided::without_unit_axes(problem.axes, is_halved(problem));
  std::vector<Part> parts;
  for (const Axis& axis : axes | std::views::reverse) {
    parts.push_back({axis, true});
  }
  for (const Axis& axis : strided::merged(problem.batch)) {
    parts.push_back({axis, false});
  }
  std::stable_sort(
      parts.begin() + (is_halved(problem) ? 1 : 0), parts.end(),
      [](const Part& a, const Part& b) { return a.axis.out_stride < b.axis.out_stride; });
  return parts;
}

}  // namespace

std::optional<Arrangement> arrange(const Problem& problem, Size max_levels) {
  Arrangement result;
  const auto parts = ordered_parts(problem);
  for (const auto& [axis, is_transformed] : parts) {
    Size in_length = axis.length;
    Size out_length = axis.length;
    if (result.levels.empty()) {
      if (axis.in_stride != 1 || axis.out_stride != 1) {
        return std::nullopt;
      }
      if (is_halved(problem)) {
        (problem.is_real_to_complex() ? out_length : in_length) = axis.length / 2 + 1;
      }
    } else {
      Arrangement::Level& inner = result.levels.back();
      if (axis.in_stride < inner.in_pitch || axis.out_stride < inner.out_pitch) {
        return std::nullopt;
      }
      inner.in_pitch = axis.in_stride;
      inner.out_pitch = axis.out_stride;
    }
    result.levels.push_back(
        {axis.length, is_transformed, in_length * axis.in_stride, out_length * axis.out_stride});
  }
  if (!result.levels.back().is_transformed) {
    result.members = result.levels.back().length;
    result.levels.pop_back();
  }
  return std::ssize(result.levels) <= max_levels ? std::optional(result) : std::nullopt;
}

}  // namespace fftarena::fft
