#include "suites/fk20/walk.hpp"

#include <algorithm>
#include <cstring>

#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

/// Loops up to these sizes are faster on one thread.
constexpr Size threaded_points = 256;
constexpr Size threaded_scalars = 8192;

Scalar read_scalar(const Problem& problem, const std::uint8_t* from) {
  Scalar::Bytes bytes = element_at({from, scalar_bytes}, 0);
  if (!problem.has_blobs()) {
    std::ranges::reverse(bytes);
  }
  return Scalar::from_big_endian(bytes);
}

/// Empty if there are no bytes.
Scalars first_row(const Problem& problem, const std::vector<std::uint8_t>& bytes) {
  Scalars row(bytes.empty() ? 0 : problem.coefficients());
  for (Size i = 0; i < std::ssize(row); ++i) {
    row[i] = read_scalar(problem, &bytes[i * scalar_bytes]);
  }
  return row;
}

/// Decompresses points that are known to be valid.
std::vector<blst_p1> expanded(std::span<const G1Bytes> points) {
  std::vector<blst_p1> result(points.size());
#pragma omp parallel for if (std::ssize(points) > threaded_points)
  for (Size i = 0; i < std::ssize(points); ++i) {
    const blst_p1_affine affine = point_of(points[i]);
    blst_p1_from_affine(&result[i], &affine);
  }
  return result;
}

}  // namespace

Walk::Walk(const Problem& problem, const Instance& start, const Instance& step)
    : problem_(problem),
      extension_(first_row(problem, step.extensions)),
      step_answer_(expanded(std::span(step.points).first(problem.length))),
      answers_(expanded(start.points)) {
  if (problem.operation != Operation::stage) {
    input_scalars_ = first_row(problem, step.input);
    return;
  }
  input_points_.resize(problem.length);
  for (Size position = 0; position < problem.length; ++position) {
    std::memcpy(&input_points_[position], &step.input[position * problem.rows * sizeof(blst_p1)],
                sizeof(blst_p1));
  }
}

void Walk::advance_points(std::vector<std::uint8_t>& input) const {
  const Size count = problem_.rows * problem_.length;
#pragma omp parallel for if (count > threaded_points)
  for (Size i = 0; i < count; ++i) {
    blst_p1 point;
    std::memcpy(&point, &input[i * sizeof(point)], sizeof(point));
    blst_p1_add_or_double(&point, &point, &input_points_[i / problem_.rows]);
    std::memcpy(&input[i * sizeof(point)], &point, sizeof(point));
  }
}

void Walk::advance_scalars(std::vector<std::uint8_t>& bytes, const Scalars& step) const {
  const Size count = std::ssize(bytes) / scalar_bytes;
  const bool is_big_endian = problem_.has_blobs();
#pragma omp parallel for if (count > threaded_scalars)
  for (Size i = 0; i < count; ++i) {
    std::uint8_t* place = &bytes[i * scalar_bytes];
    const Scalar sum = read_scalar(problem_, place) + step[i % std::ssize(step)];
    std::ranges::copy(is_big_endian ? sum.big_endian() : sum.little_endian(), place);
  }
}

void Walk::advance(Instance& instance) {
  if (problem_.operation == Operation::stage) {
    advance_points(instance.input);
  } else {
    advance_scalars(instance.input, input_scalars_);
    advance_scalars(instance.extensions, extension_);
  }
#pragma omp parallel for if (std::ssize(answers_) > threaded_points)
  for (Size i = 0; i < std::ssize(answers_); ++i) {
    blst_p1_add_or_double(&answers_[i], &answers_[i], &step_answer_[i % problem_.length]);
    instance.points[i] = compress(answers_[i]);
  }
}

}  // namespace fftarena::fk20
