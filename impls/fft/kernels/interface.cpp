// The functions of <fftarena/kernels/fft.h>.

#include <fftarena/kernels/fft.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "impls/fft/kernels/plan.hpp"
#include "impls/runtime/boundary.hpp"

namespace fftarena::kernels::fft {
namespace {

constexpr int max_dimensions = 32;
constexpr Size max_array_bytes = Size{1} << 48;

/// Those that the caller gave, or else C order with rows of `row` elements.
std::vector<Size> read_strides(const std::int64_t* given, const std::vector<Size>& shape, Size row,
                               const char* name) {
  std::vector<Size> strides(shape.size());
  Size packed = 1;
  for (std::size_t i = shape.size(); i-- > 0;) {
    strides[i] = given != nullptr ? given[i] : packed;
    packed = checked_product(packed, i + 1 == shape.size() ? row : shape[i]);
    if (strides[i] < 1 && shape[i] > 1) {
      throw Unsupported(fmt::format("{}[{}] is {}, and only positive strides are supported", name,
                                    i, strides[i]));
    }
    // Array libraries give any stride to an axis of length 1.
    strides[i] = std::max<Size>(strides[i], 1);
  }
  return strides;
}

Transform read_transform(const fftarena_fft_problem& problem) {
  Transform transform{.precision = read_precision(problem.precision),
                      .sign = read_sign(problem.sign),
                      .is_real = problem.real != 0,
                      .in_place = problem.in_place != 0};
  std::vector<Size> shape(read_number(problem.dimensions, "dimensions", 1, max_dimensions));
  const Size rank = problem.rank == 0 ? problem.dimensions
                                      : read_number(problem.rank, "rank", 1, problem.dimensions);
  require(problem.shape, "shape");
  for (std::size_t i = 0; i < shape.size(); ++i) {
    shape[i] =
        read_number(problem.shape[i], fmt::format("shape[{}]", i).c_str(), 1, max_array_bytes);
  }
  const auto row = [&](bool has_reals) {
    const Size half = shape.back() / 2 + 1;
    if (!transform.is_real || (has_reals && !transform.in_place)) {
      return shape.back();
    }
    return has_reals ? 2 * half : half;
  };
  const auto in = read_strides(problem.input_strides, shape, row(transform.is_real_to_complex()),
                               "input_strides");
  const auto out = read_strides(problem.output_strides, shape, row(transform.is_complex_to_real()),
                                "output_strides");
  for (Size i = 0; i < problem.dimensions; ++i) {
    if (i >= problem.dimensions - rank) {
      transform.axes.push_back({shape[i], in[i], out[i]});
    } else if (shape[i] > 1) {
      transform.batch.push_back({shape[i], in[i], out[i]});
    }
  }
  if (std::max(transform.input().span_bytes(), transform.output().span_bytes()) > max_array_bytes) {
    throw UsageError("an array would take more than 256 TiB");
  }
  if (overlaps(transform.output())) {
    throw UsageError("output_strides put two elements in one place");
  }
  if (rank > 3) {
    throw Unsupported(fmt::format("the rank is {}, and the FFT takes 1 to 3", rank));
  }
  return transform;
}

fftarena_fft_tuning read_tuning(const fftarena_fft_tuning* given) {
  const auto tuning = read_struct(given, "tuning");
  if (const int threads = tuning.block_threads;
      threads != 0 && (threads < 32 || threads > 512 || !std::has_single_bit<unsigned>(threads))) {
    throw UsageError(
        fmt::format("block_threads is {}, not a power of two from 32 to 512", threads));
  }
  read_number(tuning.route, "route", 0);
  read_number(tuning.slab_bytes, "slab_bytes", 0);
  read_number(tuning.chunk_bytes, "chunk_bytes", 0);
  read_number(tuning.kept_bytes, "kept_bytes", -1);
  read_number(tuning.slots, "slots", 0, 64);
  read_number(tuning.cluster_blocks, "cluster_blocks", 0, 16);
  read_number(tuning.kernel, "kernel", 0, FFTARENA_FFT_COMPILED_KERNEL);
  return tuning;
}

std::pair<Request, std::unique_ptr<Context>> read(const fftarena_fft_problem* given,
                                                  const fftarena_options* options,
                                                  const fftarena_fft_tuning* tuning) {
  require(given, "problem");
  const auto problem = read_struct(given, "problem");
  Request request{read_transform(problem),
                  static_cast<int>(read_number(problem.location, "location", 0, 2)),
                  read_number(problem.max_device_bytes, "max_device_bytes", 0),
                  read_number(problem.max_host_bytes, "max_host_bytes", 0),
                  read_tuning(tuning),
                  problem.scale == 0 ? 1 : problem.scale};
  if (!std::isfinite(request.scale)) {
    throw UsageError(fmt::format("scale is {}", request.scale));
  }
  if (request.scale != 1 && request.location != FFTARENA_FFT_DEVICE_MEMORY) {
    throw Unsupported("only with its arrays on the device does the FFT scale its result");
  }
  if (problem.backend == FFTARENA_HOST) {
    throw Unsupported("the FFT has no kernels for the host; its backend is FFTARENA_CUDA");
  }
  return {std::move(request), make_context(problem.backend, options)};
}

/// Without CUDA, `read` has thrown before this is used.
Algorithm algorithm_for([[maybe_unused]] const Request& request) {
#ifdef FFTARENA_HAVE_CUDA
  if (request.location != FFTARENA_FFT_DEVICE_MEMORY) {
    return decomposed::algorithm();
  }
  const std::array by_kernel{automatic::algorithm, fused::algorithm, mixed::algorithm};
  return by_kernel.at(request.tuning.kernel)();
#else
  return {};
#endif
}

}  // namespace
}  // namespace fftarena::kernels::fft

using namespace fftarena;
using namespace fftarena::kernels;

fftarena_status fftarena_fft_estimate(const fftarena_fft_problem* problem,
                                      const fftarena_options* options,
                                      const fftarena_fft_tuning* tuning, size_t* bytes) {
  return estimate(bytes, [&] {
    const auto [request, context] = fft::read(problem, options, tuning);
    return fft::algorithm_for(request).estimate(request, *context);
  });
}

fftarena_status fftarena_fft_plan(const fftarena_fft_problem* problem,
                                  const fftarena_options* options,
                                  const fftarena_fft_tuning* tuning, fftarena_plan** plan) {
  return create(plan, [&] {
    auto given = fft::read(problem, options, tuning);
    return new fftarena_plan(std::move(given.second), [&](Context& context) {
      return fft::algorithm_for(given.first).plan(given.first, context);
    });
  });
}

fftarena_status fftarena_fft_execute(fftarena_plan* plan, const void* input, void* output,
                                     void* stream) {
  return execute(plan, stream, [&] {
    auto& own = plan_as<fft::Plan>(plan);
    const fft::Transform& transform = own.transform();
    const auto check = [&](const char* name, const void* array, const fft::Layout& layout) {
      // In place, the complex values lie wherever the reals do.
      const Size alignment = transform.is_real && transform.in_place ? transform.complex_bytes() / 2
                                                                     : layout.element_bytes;
      own.check_array(name, array, alignment);
      return NamedArray{name, array, layout.span_bytes()};
    };
    const NamedArray from = check("input", input, transform.input());
    const NamedArray to = check("output", output, transform.output());
    if (!transform.in_place) {
      check_apart(from, to);
    } else if (input != output) {
      throw UsageError("the plan is in place, so input and output must be the same pointer");
    }
    own.execute(input, output);
  });
}
