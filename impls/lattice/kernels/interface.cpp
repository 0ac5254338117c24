// The functions of <fftarena/kernels/lattice.h>.

#include <fmt/format.h>

#include "impls/lattice/kernels/cell.hpp"
#include "impls/lattice/kernels/products.hpp"
#include "impls/runtime/boundary.hpp"

using namespace fftarena;
using namespace fftarena::kernels;
using namespace fftarena::kernels::lattice;

namespace {

constexpr Size max_cell_samples = Size{1} << 27;

/// A value below `min` is a mistake, and one above `max` is only beyond these kernels.
Size read_size(Size value, const std::string& name, Size min, Size max) {
  if (value > max) {
    throw Unsupported(fmt::format("{} is {}, and must be at most {}", name, value, max));
  }
  return read_number(value, name.c_str(), min);
}

double read_real(double value, const std::string& name, double min, double max) {
  if (std::isnan(value) || value < min || value > max) {
    throw UsageError(fmt::format("{} is {}, and must be from {} to {}", name, value, min, max));
  }
  return value;
}

Lengths read_lengths(const int64_t* given, const char* name, Size min, Size max, Size max_product) {
  Lengths lengths{};
  Size product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    lengths[axis] = read_size(given[axis], fmt::format("{}[{}]", name, axis), min, max);
    product =
        read_size(product * lengths[axis], fmt::format("the product of {}", name), 1, max_product);
  }
  return lengths;
}

std::array<double, 3> read_spacing(std::array<double, 3> spacing) {
  if (std::ranges::count(spacing, 0) == 3) {
    return {1, 1, 1};
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(spacing[axis]) || spacing[axis] <= 0) {
      throw UsageError(
          fmt::format("spacing[{}] is {}, and must be finite and above 0", axis, spacing[axis]));
    }
  }
  const auto [min, max] = std::ranges::minmax(spacing);
  if (min < 1e-12 || max > 1e12 || max > 1000 * min) {
    throw Unsupported(
        "spacing must be from 1e-12 to 1e12, and differ between axes by a factor of 1000 at most");
  }
  return spacing;
}

struct Request {
  int backend;
  Problem problem;
};

Request read_request(const fftarena_lattice_problem* given, const fftarena_lattice_tuning* tuning) {
  require(given, "problem");
  const auto own = read_struct(given, "problem");
  read_number(read_struct(tuning, "tuning").reserved, "tuning.reserved", 0, 0);
  read_number(own.backend, "backend", FFTARENA_HOST, FFTARENA_CUDA);
#ifndef FFTARENA_HAVE_CUDA
  if (own.backend == FFTARENA_CUDA) {
    throw Unsupported("this build has no CUDA");
  }
#endif
  const Problem problem{
      .precision = read_precision(own.precision),
      .grid = read_lengths(own.grid, "grid", 4, 8192, Size{1} << 30),
      .spacing = read_spacing(std::to_array(own.spacing)),
      .order = static_cast<int>(read_size(own.order, "order", 1, max_order)),
      .upsample = std::max(1, static_cast<int>(read_size(own.upsample, "upsample", 0, 8)))};
  constexpr double max_aspect_ratio = 1e4;
  if (problem.precision == Precision::f64 && problem.aspect_ratio() > max_aspect_ratio) {
    throw Unsupported(fmt::format(
        "the box is {:.0f} times as long as it is thick, and beyond {} a direct solve misses the "
        "limits of f64",
        problem.aspect_ratio(), max_aspect_ratio));
  }
  return {own.backend, problem};
}

/// Checks the arrays of one call, which may not write to one that overlaps another.
class ArrayChecker {
 public:
  explicit ArrayChecker(const Context& context) : context_(context) {}

  void input(const char* name, const void* array, Size count, Size value_bytes) {
    context_.check_array(name, array, count * value_bytes, value_bytes);
    arrays_.push_back({name, array, count * value_bytes});
  }

  /// After all inputs.
  void output(const char* name, const void* array, Size count, Size value_bytes) {
    for (const NamedArray& other : arrays_) {
      check_apart(other, {name, array, count * value_bytes});
    }
    input(name, array, count, value_bytes);
  }

 private:
  const Context& context_;
  std::vector<NamedArray> arrays_;
};

}  // namespace

fftarena_status fftarena_lattice_estimate(const fftarena_lattice_problem* problem,
                                          const fftarena_options* options,
                                          const fftarena_lattice_tuning* tuning, size_t* bytes) {
  return estimate(bytes, [&] {
    const Problem own = read_request(problem, tuning).problem;
    // Only to check the options.
    make_context(FFTARENA_HOST, options);
    // The last term covers the weights, the small buffers and the workspace's alignment.
    return 2 * parts_bytes(own) + TableLayout(own.grid).size * solve_real_bytes(own) +
           16 * kibibyte;
  });
}

fftarena_status fftarena_lattice_plan(const fftarena_lattice_problem* problem,
                                      const fftarena_options* options,
                                      const fftarena_lattice_tuning* tuning, fftarena_plan** plan) {
  return create(plan, [&] {
    const Request request = read_request(problem, tuning);
    return new fftarena_plan(make_context(request.backend, options), [&](Context& context) {
#ifdef FFTARENA_HAVE_CUDA
      if (request.backend == FFTARENA_CUDA) {
        return make_cuda_plan(context, request.problem);
      }
#endif
      return make_host_plan(context, request.problem);
    });
  });
}

fftarena_status fftarena_lattice_set_cell(fftarena_plan* plan, const int64_t* lengths,
                                          const double* samples, void* stream) {
  return with_plan(plan, stream, [&] {
    auto& own = plan_as<LatticePlan>(plan);
    require(lengths, "lengths");
    const Lengths cell =
        read_lengths(lengths, "lengths", own.problem().side(), max_cell_samples, max_cell_samples);
    require(samples, "samples");
    if (reinterpret_cast<std::uintptr_t>(samples) % sizeof(double) != 0) {
      throw UsageError("samples is not aligned to 8 bytes");
    }
    own.set_weights(cell_weights(samples, cell, own.problem().order));
  });
}

fftarena_status fftarena_lattice_execute(fftarena_plan* plan, const void* waves, void* phases,
                                         void* field, void* stream) {
  return execute(plan, stream, [&] {
    auto& own = plan_as<LatticePlan>(plan);
    if (own.weights().empty()) {
      throw UsageError("the plan has no cell; call fftarena_lattice_set_cell first");
    }
    const Problem& problem = own.problem();
    ArrayChecker checker(*plan->context);
    checker.input("waves", waves, 9 * problem.coarse_count(), problem.real_bytes());
    checker.output("phases", phases, 3 * problem.coarse_count(), problem.real_bytes());
    checker.output("field", field, problem.fine_count(), problem.real_bytes());
    own.execute({waves, phases, field});
  });
}

fftarena_status fftarena_lattice_finish(fftarena_plan* plan, const void* field,
                                        const fftarena_lattice_finishing* finishing, void* stream) {
  return execute(plan, stream, [&] {
    auto& own = plan_as<LatticePlan>(plan);
    require(finishing, "finishing");
    auto request = read_struct(finishing, "finishing");
    read_real(request.range[0], "range[0]", -1e30, 1e30);
    read_real(request.range[1], "range[1]", -1e30, 1e30);
    read_real(request.iso, "iso", 0, 1);
    request.band = request.band == 0 ? 0.1 : read_real(request.band, "band", 0, 1);

    const Size count = own.problem().fine_count();
    const Size real_bytes = own.problem().real_bytes();
    const auto count_for = [&](const void* output) { return output != nullptr ? count : 0; };
    ArrayChecker checker(*plan->context);
    checker.input("field", field, count, real_bytes);
    checker.input("fill", request.fill, count_for(request.filled), real_bytes);
    checker.output("normalised", request.normalised, count_for(request.normalised), real_bytes);
    checker.output("ranged", request.ranged, count_for(request.ranged), real_bytes);
    checker.output("bordered", request.bordered, count_for(request.bordered), real_bytes);
    checker.output("filled", request.filled, count_for(request.filled), real_bytes);
    checker.output("mask", request.mask, count_for(request.mask), 1);
    plan->context->in_phase(phase::finish, [&] { own.finish(field, request); });
  });
}
