#include "suites/fft/input_file.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "suites/fft/check.hpp"
#include "suites/fft/magnitudes.hpp"

namespace fftarena::fft {
namespace {

std::vector<Axis> axes_of(Shape::const_iterator begin, Shape::const_iterator end) {
  std::vector<Axis> axes;
  for (; begin != end; ++begin) {
    axes.push_back({*begin, default_stride, default_stride});
  }
  return axes;
}

void take_sizes(Syntax& syntax, const NpyArray& array) {
  const Shape& shape = array.shape();
  if (!syntax.axes.empty()) {
    if (syntax.chosen_axes.empty() && syntax.batch.empty() && shape.size() > syntax.axes.size()) {
      syntax.batch = axes_of(shape.begin(), shape.end() - std::ssize(syntax.axes));
    }
    return;
  }
  if (syntax.chosen_axes.empty() && shape.size() > Problem::max_rank) {
    throw UsageError(fmt::format(
        "'{}' has {} axes, and a transform has at most {}. Name some, as in axes=-2,-1, and the "
        "others become a batch",
        array.name(), shape.size(), Problem::max_rank));
  }
  syntax.axes = axes_of(shape.begin(), shape.end());
  if (syntax.kind != Kind::dft) {
    return;
  }
  if (!syntax.domain) {
    const bool real = !array.is_complex() && syntax.direction != Direction::backward;
    syntax.domain = real ? Domain::real : Domain::complex;
  }
  if (syntax.domain == Domain::real && syntax.direction == Direction::backward) {
    // As numpy.fft.irfftn assumes: an odd length has to be named.
    Size& length = syntax.axes[syntax.transformed_axes().back()].length;
    length = std::max<Size>(1, 2 * (length - 1));
  }
}

/// The orders that a file may have, with the one that the case was written in first. Its canonical
/// spelling may have the other of `*` and `v`, and has strides in the place of `axes=`.
std::vector<FileOrder> possible_orders(const Syntax& syntax, const Scenario& scenario) {
  if (!syntax.chosen_axes.empty()) {
    return {scenario.order};
  }
  const Problem& problem = scenario.problem;
  std::vector orders{plain_order(problem, syntax.interleaved), scenario.order};
  if (problem.is_broadcast() || problem.input().leading_bytes() > 0) {
    return orders;
  }
  const auto dimensions = problem.input().dimensions();
  std::ranges::stable_sort(orders.emplace_back(scenario.order).axes, std::greater<>(),
                           [&](std::size_t axis) { return dimensions[axis].stride; });
  return orders;
}

bool could_overflow(const Scenario& scenario, const NpyArray& array, long double largest) {
  constexpr Size max_tried = Size{1} << 26;
  const Problem& problem = scenario.problem;
  const double max = precision_traits(problem.precision).max();
  if (2 * largest * static_cast<long double>(problem.logical_points()) <= max) {
    return false;
  }
  // That bound would refuse nearly all data in f16. A partial sum of an FFT is an average of its
  // outputs, so the answer's own peak is a bound too.
  return problem.precision != Precision::f16 || largest > max ||
         problem.points() * problem.members() > max_tried ||
         2 * unscaled_peak(problem, Source(scenario, array)) > max;
}

}  // namespace

Scenario scenario_for_array(Syntax syntax, const NpyArray& array, Precision precision) {
  if (array.shape().empty() || array.count() == 0) {
    throw UsageError(fmt::format("'{}' has shape {}, so there is nothing to transform",
                                 array.name(), format_shape(array.shape())));
  }
  take_sizes(syntax, array);
  Scenario scenario = make_scenario(syntax, precision);
  const Problem& problem = scenario.problem;
  const auto shape_in = [&](const FileOrder& order) {
    return FileView({problem, order}, &Problem::input).shape();
  };
  const auto orders = possible_orders(syntax, scenario);
  const auto order = std::ranges::find(orders, squeezed_shape(array.shape()), [&](const auto& one) {
    return squeezed_shape(shape_in(one));
  });
  if (order == orders.end()) {
    throw UsageError(fmt::format("'{}' has shape {}, and {} takes {}", array.name(),
                                 format_shape(array.shape()),
                                 syntax.chosen_axes.empty() ? to_string(problem) : "the case",
                                 format_shape(shape_in(orders.front()))));
  }
  scenario.order = *order;
  if (!problem.input().is_complex && !array.holds_reals()) {
    throw UsageError(
        fmt::format("'{}' is complex, and {} takes real values", array.name(), to_string(problem)));
  }
  if (strided::overlaps(without_broadcast(problem.input()))) {
    throw UsageError("its input strides put two of the file's elements in one place");
  }
  return scenario;
}

void check_values(const Scenario& scenario, const NpyArray& array) {
  const Problem& problem = scenario.problem;
  const long double largest = array.largest_part();
  const auto refuse = [&](const char* size, const char* danger) {
    throw UsageError(
        fmt::format("the values in '{}' are so {} (up to {:.3g}) that the transform "
                    "could {} {}; scale them",
                    array.name(), size, largest, danger, to_string(problem.precision)));
  };
  if (could_overflow(scenario, array, largest)) {
    refuse("large", "overflow");
  }
  if (largest > 0 && largest < smallest_safe_value(problem.precision)) {
    refuse("small", "underflow");
  }
  if (!problem.is_complex_to_real()) {
    return;
  }
  // A spectrum from a forward transform is Hermitian only up to that transform's error.
  Problem coarsest = problem;
  coarsest.precision = std::ranges::min(problem.precision, array.precision(), {},
                                        [](Precision one) { return precision_traits(one).digits; });
  const double tolerance = accuracy_limits(coarsest).max * static_cast<double>(largest);
  if (const auto number = Source(scenario, array).first_asymmetry(tolerance)) {
    throw UsageError(fmt::format(
        "'{}' is not the half spectrum of a real array for {}: element {} is not the conjugate of "
        "its mirror image. If the last length is odd, name it in the case",
        array.name(), to_string(problem),
        array.element_name(FileView(scenario, &Problem::input).position(*number))));
  }
}

}  // namespace fftarena::fft
