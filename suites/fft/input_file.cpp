#include "suites/fft/input_file.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "suites/fft/check.hpp"
#include "suites/fft/source.hpp"

namespace fftarena::fft {
namespace {

std::vector<Axis> axes_of(Shape::const_iterator begin, Shape::const_iterator end) {
  std::vector<Axis> axes;
  for (; begin != end; ++begin) {
    axes.push_back({.length = *begin, .in_stride = 0, .out_stride = 0});
  }
  return axes;
}

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

void take_sizes(Syntax& syntax, const NpyArray& array) {
  const Shape& shape = array.shape();
  if (!syntax.axes.empty()) {
    if (syntax.batch.empty() && shape.size() > syntax.axes.size()) {
      syntax.batch = axes_of(shape.begin(), shape.end() - std::ssize(syntax.axes));
    }
    return;
  }
  if (shape.size() > 3) {
    throw UsageError(fmt::format(
        "'{}' has {} axes, and a transform has at most 3. Name the last ones, as in {}x{}, and the "
        "others become a batch",
        array.name(), shape.size(), shape.end()[-2], shape.back()));
  }
  syntax.axes = axes_of(shape.begin(), shape.end());
  if (!syntax.domain) {
    const bool real = !array.is_complex() && syntax.direction != Direction::backward;
    syntax.domain = real ? Domain::real : Domain::complex;
  }
  if (syntax.domain == Domain::real && syntax.direction == Direction::backward) {
    // As numpy.fft.irfftn assumes: an odd length has to be named.
    syntax.axes.back().length = std::max<Size>(1, 2 * (shape.back() - 1));
  }
}

}  // namespace

Problem problem_for_array(Syntax syntax, const NpyArray& array, Precision precision) {
  if (array.shape().empty() || array.count() == 0) {
    throw UsageError(fmt::format("'{}' has shape {}, so there is nothing to transform",
                                 array.name(), format_shape(array.shape())));
  }
  take_sizes(syntax, array);
  Problem problem = make_problem(syntax, precision);
  const Shape expected = Side(problem, problem.input()).file_shape();
  if (squeezed(expected) != squeezed(array.shape())) {
    throw UsageError(fmt::format("'{}' has shape {}, and {} takes {}", array.name(),
                                 format_shape(array.shape()), to_string(problem),
                                 format_shape(expected)));
  }
  if (array.is_complex() && problem.is_real_to_complex()) {
    throw UsageError(
        fmt::format("'{}' is complex, and {} takes real values", array.name(), to_string(problem)));
  }
  if (strided::overlaps(problem.input())) {
    throw UsageError("its input strides put two of the file's elements in one place");
  }
  return problem;
}

void check_values(const Problem& problem, const NpyArray& array) {
  const long double largest = array.largest_part();
  const auto refuse = [&](const char* size, const char* danger) {
    throw UsageError(
        fmt::format("the values in '{}' are so {} (up to {:.3g}) that the transform "
                    "could {} {}; scale them",
                    array.name(), size, largest, danger, to_string(problem.precision)));
  };
  const double ceiling = with_real_type(problem.precision, []<class Real>(Real) -> double {
    return std::numeric_limits<Real>::max();
  });
  if (2 * largest * static_cast<long double>(problem.points()) > ceiling) {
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
  coarsest.precision = std::min(problem.precision, array.precision());
  const double tolerance = accuracy_limits(coarsest).max * static_cast<double>(largest);
  const Source source(problem, array);
  if (const auto number = source.first_asymmetry(tolerance)) {
    throw UsageError(fmt::format(
        "'{}' is not the half spectrum of a real array for {}: element {} is not the conjugate of "
        "its mirror image. If the last length is odd, name it in the case",
        array.name(), to_string(problem), format_index(source.side().file_index(*number))));
  }
}

}  // namespace fftarena::fft
