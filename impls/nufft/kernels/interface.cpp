// The functions of <fftarena/kernels/nufft.h>.

#include <fmt/format.h>

#include "impls/nufft/kernels/host/backend.hpp"
#include "impls/runtime/boundary.hpp"

#ifdef FFTARENA_HAVE_CUDA
#include "impls/nufft/kernels/tiled/backend.hpp"
#endif

using namespace fftarena;
using namespace fftarena::kernels;
using namespace fftarena::kernels::nufft;

namespace {

double read_tolerance(double tolerance, Precision precision) {
  if (std::isnan(tolerance) || tolerance <= 0 || tolerance >= 1) {
    throw UsageError(fmt::format("tolerance is {}, and must be between 0 and 1", tolerance));
  }
  const double min = precision == Precision::f32 ? 1e-6 : 1e-14;
  // The margin admits 1e-6f, which is just below 1e-6.
  if (tolerance < 0.999 * min) {
    throw Unsupported(
        fmt::format("tolerance is {}, and this precision reaches only {}", tolerance, min));
  }
  return std::max(tolerance, min);
}

fftarena_nufft_problem read_problem(const fftarena_nufft_problem* given) {
  require(given, "problem");
  fftarena_nufft_problem problem = read_struct(given, "problem");
  const auto type = static_cast<Type>(
      read_number(problem.type, "type", FFTARENA_NUFFT_TYPE1, FFTARENA_NUFFT_INTERP));
  read_number(problem.rank, "rank", 1, max_axes);
  for (int axis = 0; axis < problem.rank; ++axis) {
    read_number(problem.modes[axis], fmt::format("modes[{}]", axis).c_str(),
                type == Type::three ? 0 : 1, Size{1} << 48);
    problem.modes[axis] = std::max<Size>(problem.modes[axis], 1);
  }
  read_number(problem.points, "points", 0);
  read_number(problem.targets, "targets", 0, type == Type::three ? INT64_MAX : 0);
  problem.batch = std::max<Size>(read_number(problem.batch, "batch", 0), 1);
  problem.tolerance = read_tolerance(problem.tolerance, read_precision(problem.precision));
  if (type <= Type::three || problem.sign != 0) {
    read_sign(problem.sign);
  }
  read_number(problem.order, "order", 0, type <= Type::two ? FFTARENA_NUFFT_FFT_ORDER : 0);
  return problem;
}

Tuning read_tuning(const Tuning* given) {
  const Tuning tuning = read_struct(given, "tuning");
  read_number(tuning.bin, "tuning.bin", 0, max_bin_side);
  read_number(tuning.subproblem, "tuning.subproblem", 0, 1 << 20);
  read_number(tuning.rows, "tuning.rows", 0, max_rows);
  read_number(tuning.groups, "tuning.groups", 0, max_groups);
  read_number(tuning.widening, "tuning.widening", -1, max_widening);
  read_number(tuning.members, "tuning.members", 0, max_members_at_once);
  if (const Size bytes = tuning.vector_bytes;
      bytes != 0 && bytes != 16 && bytes != 32 && bytes != 64) {
    throw UsageError(fmt::format("tuning.vector_bytes is {}, and must be 16, 32 or 64", bytes));
  }
  read_number(tuning.sort, "tuning.sort", 0, FFTARENA_NUFFT_OFF);
  read_number(tuning.prune, "tuning.prune", 0, FFTARENA_NUFFT_FUSED);
  if (!std::isfinite(tuning.tune_seconds) || tuning.tune_seconds < 0) {
    throw UsageError(fmt::format("tuning.tune_seconds is {}, and must be finite and not negative",
                                 tuning.tune_seconds));
  }
  return tuning;
}

std::unique_ptr<Backend> make_backend(Context& context, const fftarena_nufft_problem& problem,
                                      const Tuning* tuning) {
  const Precision precision = read_precision(problem.precision);
#ifdef FFTARENA_HAVE_CUDA
  if (problem.backend == FFTARENA_CUDA) {
    return std::make_unique<TiledBackend>(context, precision, read_tuning(tuning));
  }
#endif
  return std::make_unique<HostBackend>(context, precision, read_tuning(tuning));
}

/// From the first coordinate of an axis to the end of its last.
Size span_bytes(const PointSet& points, const Problem& problem) {
  return points.count > 0 ? Size{points.count - 1} * points.stride_bytes + problem.real_bytes() : 0;
}

PointSet read_points(const fftarena_nufft_points* given, const char* name, const Problem& problem,
                     const Context& context) {
  require(given, name);
  const fftarena_nufft_points points = read_struct(given, name);
  const auto field = [&](const std::string& member) { return fmt::format("{}.{}", name, member); };
  check_point_count(read_number(points.count, field("count").c_str(), 0));
  const Size stride = read_number(points.stride, field("stride").c_str(), 0, 1 << 24);
  PointSet set{.count = static_cast<int>(points.count),
               .stride_bytes = static_cast<int>(std::max<Size>(stride, 1) * problem.real_bytes())};
  for (int axis = 0; axis < problem.rank(); ++axis) {
    set.coordinates[axis] = points.coordinates[axis];
    context.check_array(field(fmt::format("coordinates[{}]", axis)).c_str(), set.coordinates[axis],
                        span_bytes(set, problem), problem.real_bytes());
  }
  return set;
}

}  // namespace

fftarena_status fftarena_nufft_estimate(const fftarena_nufft_problem* problem,
                                        const fftarena_options* options,
                                        const fftarena_nufft_tuning* tuning, size_t* bytes) {
  return estimate(bytes, [&] {
    const auto checked = read_problem(problem);
    const auto context = make_context(checked.backend, options);
    return estimate_bytes(Problem(checked), *make_backend(*context, checked, tuning));
  });
}

fftarena_status fftarena_nufft_fine_grid(const fftarena_nufft_problem* problem,
                                         const fftarena_nufft_tuning* tuning, int64_t* lengths) {
  return guarded([&] {
    require(lengths, "lengths");
    const Tuning knobs = read_tuning(tuning);
    const auto given = read_problem(problem);
    const Problem checked(given);
    const Kernel kernel = chosen_kernel(checked, knobs, given.backend);
    std::ranges::copy(expected_grids(checked, kernel).back(), lengths);
  });
}

fftarena_status fftarena_nufft_plan(const fftarena_nufft_problem* problem,
                                    const fftarena_options* options,
                                    const fftarena_nufft_tuning* tuning, fftarena_plan** plan) {
  return create(plan, [&] {
    const auto checked = read_problem(problem);
    return new fftarena_plan(make_context(checked.backend, options), [&](Context& context) {
      return std::make_unique<Pipeline>(Problem(checked), make_backend(context, checked, tuning));
    });
  });
}

fftarena_status fftarena_nufft_set_points(fftarena_plan* plan, const fftarena_nufft_points* points,
                                          const fftarena_nufft_points* targets, void* stream) {
  // A call of its own, so that the old points are gone even if the stream is refused.
  const fftarena_status status =
      with_plan(plan, std::nullopt, [&] { plan_as<Pipeline>(plan).forget_points(); });
  return status != FFTARENA_SUCCESS ? status : with_plan(plan, stream, [&] {
    auto& pipeline = plan_as<Pipeline>(plan);
    const Problem& problem = pipeline.problem();
    if (problem.type != Type::three && targets != nullptr) {
      throw UsageError("only type 3 has targets, so they must be null");
    }
    const PointSet sources = read_points(points, "points", problem, *plan->context);
    pipeline.set_points(sources, problem.type == Type::three
                                     ? read_points(targets, "targets", problem, *plan->context)
                                     : PointSet{});
  });
}

fftarena_status fftarena_nufft_execute(fftarena_plan* plan, const void* input, void* output,
                                       void* stream) {
  return execute(plan, stream, [&] {
    auto& pipeline = plan_as<Pipeline>(plan);
    const Problem& problem = pipeline.problem();
    const NamedArray read{"input", input, problem.batch_bytes(problem.input_count())};
    const NamedArray written{"output", output, problem.batch_bytes(problem.output_count())};
    for (const PointSet& points : pipeline.point_sets()) {
      for (int axis = 0; axis < problem.rank(); ++axis) {
        check_apart({"coordinates", points.coordinates[axis], span_bytes(points, problem)},
                    written);
      }
    }
    for (const NamedArray& array : {read, written}) {
      plan->context->check_array(array.name, array.start, array.bytes, problem.complex_bytes());
    }
    check_apart(read, written);
    pipeline.execute(input, output);
  });
}

fftarena_status fftarena_nufft_fftw_version(const char** version) {
  return guarded([&] {
    require(static_cast<void*>(version), "version");
    *version = fftw_module().version;
  });
}
