// The functions of <fftarena/kernels/fk20.h>.

#include <cstring>

#include <fmt/format.h>

#include "impls/fk20/kernels/device/device_launcher.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"
#include "impls/fk20/kernels/lanes/ifma_backend.hpp"
#include "impls/fk20/kernels/pipeline.hpp"
#include "impls/fk20/kernels/recovery.hpp"
#include "impls/fk20/kernels/verifier.hpp"
#include "impls/runtime/boundary.hpp"

#ifdef FFTARENA_HAVE_CUDA
#include "impls/runtime/cuda/cuda_context.hpp"
#endif

using namespace fftarena;
using namespace fftarena::kernels;
using namespace fftarena::kernels::fk20;

namespace {

Size read_power_of_two(Size value, const char* name, Size min, Size max) {
  if (!std::has_single_bit(static_cast<std::uint64_t>(read_number(value, name, min, max)))) {
    throw UsageError(fmt::format("{} is {}, not a power of two", name, value));
  }
  return value;
}

void check_unused(bool is_set, const char* names) {
  if (is_set) {
    throw UsageError(fmt::format("{} must be 0 for this operation", names));
  }
}

Problem read_problem(const fftarena_fk20_problem& given) {
  read_number(given.reserved, "problem.reserved", 0, 0);
  if (given.root != 0 && given.root != 5 && given.root != 7) {
    throw UsageError(fmt::format("root is {}, not 5 or 7", given.root));
  }
  Problem problem{.operation = given.operation,
                  .rows = read_number(given.max_rows, "max_rows", 1, Size{1} << 24),
                  .root = given.root != 0 ? given.root : blob::root,
                  .backend = given.backend};
  if (given.operation == FFTARENA_FK20_STAGE) {
    check_unused(given.coefficients != 0 || given.cell != 0, "coefficients and cell");
    check_unused(given.g1_monomial != nullptr || given.g1_count != 0, "g1_monomial and g1_count");
    problem.length = read_power_of_two(given.length, "length", 4, 4096);
  } else if (given.operation == FFTARENA_FK20_PROOFS) {
    check_unused(given.length != 0, "length");
    const Size count = read_power_of_two(given.coefficients, "coefficients", 2, Size{1} << 20);
    problem.cell = read_power_of_two(given.cell, "cell", 1, count / 2);
    problem.length = 2 * read_number(count / problem.cell, "coefficients / cell", 2, 2048);
  } else if (given.operation == FFTARENA_FK20_BLOBS || given.operation == FFTARENA_FK20_VERIFY) {
    check_unused(given.length != 0 || given.coefficients != 0 || given.cell != 0 || given.root != 0,
                 "length, coefficients, cell and root");
    problem.length = blob::proofs;
    problem.cell = blob::cell;
  } else {
    throw UsageError(
        fmt::format("operation is {}, not FFTARENA_FK20_STAGE, FFTARENA_FK20_PROOFS, "
                    "FFTARENA_FK20_BLOBS or FFTARENA_FK20_VERIFY",
                    given.operation));
  }
  check_unused(given.operation != FFTARENA_FK20_VERIFY &&
                   (given.g2_monomial != nullptr || given.g2_count != 0),
               "g2_monomial and g2_count");
  return problem;
}

/// The pipeline checks the points themselves.
void check_setup(const fftarena_fk20_problem& given, const Problem& problem) {
  if (problem.operation == FFTARENA_FK20_STAGE) {
    return;
  }
  require(given.g1_monomial, "g1_monomial");
  const bool verifies = problem.operation == FFTARENA_FK20_VERIFY;
  read_number(given.g1_count, "g1_count", verifies ? verifier_powers : problem.coefficients());
  if (verifies) {
    require(given.g2_monomial, "g2_monomial");
    read_number(given.g2_count, "g2_count", verifier_powers);
  }
  // Ethereum's file begins with the wrong block, whose valid points would give wrong proofs.
  constexpr std::array<std::uint8_t, 16> first_lagrange_point{0xa0, 0x41, 0x3c, 0x0d, 0xca, 0xfe,
                                                              0xc6, 0xdb, 0xc9, 0xf4, 0x7d, 0x66,
                                                              0x78, 0x5c, 0xf1, 0xe8};
  if (std::memcmp(given.g1_monomial, first_lagrange_point.data(), first_lagrange_point.size()) ==
      0) {
    throw UsageError(
        "g1_monomial holds Ethereum's Lagrange points; the monomial points are the last block of "
        "trusted_setup.txt");
  }
}

bool uses_ifma(int backend, Size lanes) {
  if (lanes != 0 && (backend != FFTARENA_HOST || (lanes != 1 && lanes != 8))) {
    throw UsageError(fmt::format("lanes is {}; it takes 0, or on the host 1 or 8", lanes));
  }
  if (lanes == 8 && !has_ifma()) {
    throw Unsupported("8 lanes need AVX-512 IFMA, which this processor lacks");
  }
  return backend == FFTARENA_HOST && lanes != 1 && has_ifma();
}

Limits limits_of([[maybe_unused]] int backend, bool on_ifma) {
#ifdef FFTARENA_HAVE_CUDA
  if (backend == FFTARENA_CUDA) {
    const Size free = free_device_bytes();
    return {.default_bits = 14,
            .default_table_bytes = std::min(8 * gibibyte, free / 2),
            .default_workspace_bytes = std::min(2 * gibibyte, free / 8),
            .make_sums = make_device_sums};
  }
#endif
  return {.make_sums = on_ifma ? make_ifma_sums : make_batched_sums};
}

std::unique_ptr<Launcher> make_launcher([[maybe_unused]] int backend, bool on_ifma,
                                        Context& context) {
#ifdef FFTARENA_HAVE_CUDA
  if (backend == FFTARENA_CUDA) {
    return make_cuda_launcher(context);
  }
#endif
  return on_ifma ? make_ifma_launcher(context) : std::make_unique<HostLauncher>(context);
}

/// The checked arguments of `estimate` and `plan`.
struct Request {
  Request(const fftarena_fk20_problem* described, const fftarena_options* options,
          const fftarena_fk20_tuning* knobs) {
    require(described, "problem");
    given = read_struct(described, "problem");
    problem = read_problem(given);
    const auto tuning = read_struct(knobs, "tuning");
    read_number(tuning.max_table_bytes, "max_table_bytes", 0);
    read_number(tuning.max_workspace_bytes, "max_workspace_bytes", 0);
    on_ifma = uses_ifma(given.backend, tuning.lanes);
    context = make_context(given.backend, options);
    if (!verifies()) {
      config = configure(problem, tuning, limits_of(given.backend, on_ifma));
    }
  }

  [[nodiscard]] bool verifies() const { return problem.operation == FFTARENA_FK20_VERIFY; }

  fftarena_fk20_problem given{};
  Problem problem;
  bool on_ifma = false;
  std::unique_ptr<Context> context;
  Config config;
};

/// Checks the arrays, and calls `work` unless they are empty.
void run_pipeline(fftarena_plan* plan, const NamedArray& from, const NamedArray& to,
                  const std::function<void()>& work) {
  auto& pipeline = plan_as<Pipeline>(plan);
  const bool is_on_host = pipeline.problem.backend == FFTARENA_HOST;
  for (const NamedArray& array : {from, to}) {
    plan->context->check_array(array.name, array.start, array.bytes,
                               is_on_host ? 1 : Size{alignof(Fr)});
  }
  check_apart(from, to);
  if (to.bytes > 0) {
    work();
  }
  if (is_on_host) {
    pipeline.check_data();
  }
}

}  // namespace

fftarena_status fftarena_fk20_estimate(const fftarena_fk20_problem* problem,
                                       const fftarena_options* options,
                                       const fftarena_fk20_tuning* tuning, size_t* bytes) {
  return estimate(bytes, [&] {
    const Request request(problem, options, tuning);
    return request.verifies() ? verifier_bytes(request.problem)
                              : pipeline_bytes(request.problem, request.config);
  });
}

fftarena_status fftarena_fk20_plan(const fftarena_fk20_problem* problem,
                                   const fftarena_options* options,
                                   const fftarena_fk20_tuning* tuning, fftarena_plan** plan) {
  return create(plan, [&] {
    Request request(problem, options, tuning);
    check_setup(request.given, request.problem);
    return new fftarena_plan(
        std::move(request.context), [&](Context& context) -> std::unique_ptr<Plan> {
          const fftarena_fk20_problem& given = request.given;
          auto launcher = make_launcher(given.backend, request.on_ifma, context);
          if (request.verifies()) {
            return make_verifier(request.problem, given.g1_monomial, given.g2_monomial,
                                 std::move(launcher));
          }
          return make_pipeline(request.problem, given.g1_monomial, std::move(launcher),
                               request.config);
        });
  });
}

fftarena_status fftarena_fk20_execute(fftarena_plan* plan, int64_t rows, const void* input,
                                      void* output, void* stream) {
  return execute(plan, stream, [&] {
    auto& pipeline = plan_as<Pipeline>(plan);
    const Problem& problem = pipeline.problem;
    read_number(rows, "rows", 0, problem.rows);
    const Size points = problem.length * FFTARENA_FK20_JACOBIAN_BYTES;
    const Size scalars = problem.coefficients() * FFTARENA_FK20_SCALAR_BYTES;
    const Size cells_and_proofs = sizeof(fftarena_fk20_cells_and_proofs);
    const NamedArray from{"input", input,
                          rows * (problem.operation == FFTARENA_FK20_STAGE ? points : scalars)};
    const NamedArray to{
        "output", output,
        rows * (problem.operation == FFTARENA_FK20_BLOBS ? cells_and_proofs : points)};
    run_pipeline(plan, from, to, [&] { pipeline.execute(rows, input, output); });
  });
}

fftarena_status fftarena_fk20_recover(fftarena_plan* plan, int64_t rows, int64_t cell_count,
                                      const uint64_t* cell_indices, const void* cells, void* output,
                                      void* stream) {
  return execute(plan, stream, [&] {
    auto& pipeline = plan_as<Pipeline>(plan);
    if (pipeline.problem.operation != FFTARENA_FK20_BLOBS) {
      throw UsageError("recovery takes a plan for FFTARENA_FK20_BLOBS");
    }
    read_number(rows, "rows", 0, pipeline.problem.rows);
    if (cell_count != 0) {
      require(cell_indices, "cell_indices");
    }
    const Erasures erasures = read_erasures(cell_indices, cell_count);
    run_pipeline(plan, {"cells", cells, rows * cell_count * FFTARENA_FK20_CELL_BYTES},
                 {"output", output, bytes_for<fftarena_fk20_cells_and_proofs>(rows)},
                 [&] { pipeline.recover(rows, erasures, cells, output); });
  });
}

fftarena_status fftarena_fk20_verify(fftarena_plan* plan, int64_t count, const void* commitments,
                                     const uint64_t* cell_indices, const void* cells,
                                     const void* proofs, int* is_valid, void* stream) {
  if (is_valid != nullptr) {
    *is_valid = 0;
  }
  return execute(plan, stream, [&] {
    auto& verifier = plan_as<Verifier>(plan);
    require(is_valid, "is_valid");
    if (read_number(count, "count", 0, verifier.problem.rows) > 0) {
      require(commitments, "commitments");
      require(cell_indices, "cell_indices");
      require(cells, "cells");
      require(proofs, "proofs");
    }
    *is_valid =
        count == 0 || verifier.verify({count, commitments, cell_indices, cells, proofs}) ? 1 : 0;
  });
}
