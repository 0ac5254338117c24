#include "impls/nufft/kernels/pipeline.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fftarena::kernels::nufft {
namespace {

/// One for each grid. Throws Unsupported for sizes past the limits.
std::vector<Gridding> griddings_of(const Problem& problem, const Backend& backend,
                                   const Kernel& kernel, const Grids& grids) {
  check_point_count(std::max(problem.points, problem.targets));
  check_grid(grids.back(), kernel.width);
  std::vector<Gridding> griddings{{problem.spreads() ? Direction::spread : Direction::interpolate,
                                   problem.precision, kernel, grids.front(), problem.points,
                                   problem.tolerance}};
  if (problem.type == Type::three) {
    griddings.push_back({Direction::interpolate, problem.precision, kernel, grids.back(),
                         problem.targets, problem.tolerance});
  } else {
    const Size turns = divide_up(problem.batch, backend.max_members(griddings.front()));
    griddings.front().members = divide_up(problem.batch, turns);
  }
  // This refuses a batch whose arrays would overflow 64 bits.
  std::ignore = problem.batch_bytes(std::max(problem.input_count(), problem.output_count()));
  return griddings;
}

FineGridSpec fine_grid_spec(const Problem& problem, const std::vector<Gridding>& griddings) {
  if (problem.type == Type::three) {
    return {griddings.back(), griddings.front().lengths, Order::fft, problem.sign, true};
  }
  return {griddings.back(), problem.modes, problem.order, problem.sign, false};
}

}  // namespace

void GridInSteps::to_modes(void* modes) {
  context_.in_phase("fft", [&] { transform(); });
  context_.in_phase("deconvolve", [&] { extract(modes); });
}

void GridInSteps::from_modes(const void* modes) {
  context_.in_phase("deconvolve", [&] { insert(modes); });
  context_.in_phase("fft", [&] { transform(); });
}

Problem::Problem(const fftarena_nufft_problem& given)
    : type(static_cast<Type>(given.type)),
      precision(given.precision == FFTARENA_F32 ? Precision::f32 : Precision::f64),
      modes(given.modes, given.modes + given.rank),
      points(given.points),
      targets(given.targets),
      batch(given.batch),
      tolerance(given.tolerance),
      sign(given.sign),
      order(static_cast<Order>(given.order)) {}

Size estimate_bytes(const Problem& problem, const Backend& backend) {
  const Kernel kernel = backend.kernel(problem);
  const auto griddings = griddings_of(problem, backend, kernel, expected_grids(problem, kernel));
  // For small tables, alignment, and the fixed parts of CUB's and cuFFT's workspaces.
  Size bytes = mebibyte;
  for (const Gridding& gridding : griddings) {
    bytes = checked_sum(bytes, backend.gridder_bytes(gridding));
  }
  if (problem.has_fft()) {
    // An axis has a deconvolution factor for every fourth cell.
    bytes += backend.fine_grid_bytes(fine_grid_spec(problem, griddings)) +
             std::ranges::max(griddings.back().lengths) * problem.real_bytes();
  }
  if (problem.type == Type::three) {
    bytes += griddings.front().grid_bytes() +
             (2 * problem.points + problem.targets) * problem.complex_bytes();
  }
  return bytes;
}

Pipeline::Pipeline(Problem problem, std::unique_ptr<Backend> backend)
    : problem_(std::move(problem)), backend_(std::move(backend)) {
  if (problem_.type == Type::three) {
    // Its grids wait for the points, but an unsupported problem is refused now.
    estimate_bytes(problem_, *backend_);
    kernel_transform_.emplace(kernel_);
  } else {
    allocate(problem_.points, 0, expected_grids(problem_, kernel_));
  }
}

const std::array<PointSet, 2>& Pipeline::point_sets() const {
  if (!point_sets_) {
    throw UsageError("the plan has no points; fftarena_nufft_set_points must succeed first");
  }
  return *point_sets_;
}

Numbers Pipeline::metrics() const {
  Numbers numbers = fine_grid_ && backend_->measures() ? Numbers{{"tuned", 1}} : Numbers{};
  if (kernel_.sigma < 2) {
    numbers["sigma"] = kernel_.sigma;
  }
  return numbers;
}

void Pipeline::allocate(Size points, Size targets, const Grids& grids) {
  if (!gridders_.empty() && points == problem_.points && targets == problem_.targets &&
      grids == grids_) {
    return;
  }
  // The old memory is freed first, so that the old and the new are never held together.
  context_.synchronize();
  gridders_.clear();
  source_factors_ = target_factors_ = strengths_ = source_grid_ = {};
  if (grids != grids_) {
    fine_grid_.reset();
  }
  problem_.points = points;
  problem_.targets = targets;
  grids_ = grids;

  const auto griddings = griddings_of(problem_, *backend_, kernel_, grids_);
  members_ = griddings.front().members;
  if (problem_.has_fft() && !fine_grid_) {
    fine_grid_ = backend_->make_fine_grid(fine_grid_spec(problem_, griddings));
  }
  if (problem_.type == Type::three) {
    source_grid_ = Buffer::scratch(context_, griddings.front().grid_bytes());
    strengths_ = Buffer::scratch(context_, points * problem_.complex_bytes());
    source_factors_ = Buffer(context_, points * problem_.complex_bytes());
    target_factors_ = Buffer(context_, targets * problem_.complex_bytes());
  }
  std::vector<std::unique_ptr<Gridder>> gridders(griddings.size());
  std::ranges::transform(griddings, gridders.begin(),
                         [&](const Gridding& each) { return backend_->make_gridder(each); });
  gridders_ = std::move(gridders);
}

Extents Pipeline::checked_extents(const PointSet& points, const char* name) {
  const Extents extents = points.count > 0 ? backend_->extents(points, problem_.rank()) : Extents{};
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    if (const int index = extents[axis].first_non_finite; index < points.count) {
      throw UsageError(
          fmt::format("{}.coordinates[{}] is NaN or infinite at index {}", name, axis, index));
    }
  }
  return extents;
}

void Pipeline::set_periodic_points(const PointSet& points) {
  allocate(points.count, 0, grids_);
  if (!gridders_.front()->set_points(points, {})) {
    checked_extents(points, "points");
  }
}

void Pipeline::set_type3_points(const PointSet& points, const PointSet& targets) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every plan of type 3 has it
  Type3Factors factors{false, problem_.rank(), problem_.sign, {}, points, *kernel_transform_};
  Folds source_folds;
  Folds target_folds;
  Lengths lengths;
  const Extents of_sources = checked_extents(points, "points");
  const Extents of_targets = checked_extents(targets, "targets");
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    factors.axes[axis] = type3_axis(of_sources[axis], of_targets[axis], kernel_.width);
    source_folds[axis] = factors.axes[axis].source;
    target_folds[axis] = factors.axes[axis].target;
    lengths.push_back(factors.axes[axis].length);
  }
  allocate(points.count, targets.count, {lengths, fine_lengths(lengths, kernel_)});
  gridders_.front()->set_points(points, source_folds);
  gridders_.back()->set_points(targets, target_folds);
  backend_->tabulate(factors, source_factors_.data());
  factors.of_targets = true;
  factors.points = targets;
  backend_->tabulate(factors, target_factors_.data());
}

void Pipeline::set_points(const PointSet& points, const PointSet& targets) {
  forget_points();
  try {
    problem_.type == Type::three ? set_type3_points(points, targets) : set_periodic_points(points);
  } catch (...) {
    // The caller may free the coordinates and the plan at once, and queued kernels use both.
    context_.synchronize();
    throw;
  }
  // The next execution may be on another stream.
  context_.synchronize();
  point_sets_ = {points, targets};
}

void Pipeline::transform(const void* input, void* output) {
  const auto phase = [&](const char* name, const std::function<void()>& work) {
    context_.in_phase(name, work);
  };
  const auto type2 = [&](const void* modes) {
    fine_grid_->from_modes(modes);
    phase("interp", [&] { gridders_.back()->apply(fine_grid_->cells(), output); });
  };
  Gridder& gridder = *gridders_.front();
  if (!problem_.has_fft()) {
    phase(problem_.spreads() ? "spread" : "interp", [&] { gridder.apply(input, output); });
  } else if (problem_.type == Type::one) {
    phase("spread", [&] { gridder.apply(input, fine_grid_->cells()); });
    fine_grid_->to_modes(output);
  } else if (problem_.type == Type::two) {
    type2(input);
  } else {
    phase("spread", [&] {
      backend_->multiply(input, source_factors_.data(), strengths_.data(), problem_.points);
      gridder.apply(strengths_.data(), source_grid_.data());
    });
    type2(source_grid_.data());
    phase("deconvolve",
          [&] { backend_->multiply(output, target_factors_.data(), output, problem_.targets); });
  }
}

void Pipeline::execute(const void* input, void* output) {
  const Size input_bytes = problem_.input_count() * problem_.complex_bytes();
  const Size output_bytes = problem_.output_count() * problem_.complex_bytes();
  for (Size next = 0; next < problem_.batch; next += members_) {
    // The last turn is full too, and so may repeat members of the one before.
    const Size member = std::min(next, problem_.batch - members_);
    transform(static_cast<const std::byte*>(input) + member * input_bytes,
              static_cast<std::byte*>(output) + member * output_bytes);
  }
}

}  // namespace fftarena::kernels::nufft
