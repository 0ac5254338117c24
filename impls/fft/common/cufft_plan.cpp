#include "impls/fft/common/cufft_plan.hpp"

#include <cufftXt.h>

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "impls/fft/common/strides.hpp"

namespace fftarena::fft {
namespace {

std::string describe(cufftResult status) {
  switch (status) {
    case CUFFT_ALLOC_FAILED:
      return "out of memory";
    case CUFFT_INVALID_VALUE:
      return "an invalid pointer or parameter";
    case CUFFT_INTERNAL_ERROR:
      return "an internal error";
    case CUFFT_EXEC_FAILED:
      return "a kernel did not run";
    case CUFFT_SETUP_FAILED:
      return "the library did not start";
    case CUFFT_INVALID_SIZE:
      return "a size that it does not take";
    case CUFFT_NOT_IMPLEMENTED:
    case CUFFT_NOT_SUPPORTED:
      return "not supported";
    default:
      return "an error";
  }
}

void check(cufftResult status, const char* action) {
  if (status == CUFFT_SUCCESS) {
    return;
  }
  const std::string message = fmt::format("cuFFT failed at {}: {} (status {})", action,
                                          describe(status), static_cast<int>(status));
  if (status == CUFFT_NOT_SUPPORTED || status == CUFFT_NOT_IMPLEMENTED) {
    throw Unsupported(message);
  }
  throw std::runtime_error(message);
}

/// The problem as cuFFT should see it: with the batch merged and its longest axis last.
Problem reduced(const Problem& original) {
  Problem problem = without_unit_axes(original);
  if (problem.domain == Domain::complex) {
    std::ranges::stable_sort(problem.axes, std::greater<>(), &Axis::in_stride);
  }
  problem.batch = merged(problem.batch);
  std::ranges::stable_sort(problem.batch, {}, &Axis::length);
  return problem;
}

/// cuFFT finds an element at member * distance + ((i * embed[1] + j) * embed[2] + k) * stride.
struct Embedding {
  explicit Embedding(const Layout& layout)
      : embed{layout.axes.front().length},
        stride(layout.axes.back().stride),
        distance(layout.batch.empty() ? layout.axes.front().length * layout.axes.front().stride
                                      : layout.batch.back().stride) {
    for (std::size_t i = 1; i < layout.axes.size(); ++i) {
      const Size outer = layout.axes[i - 1].stride;
      const auto [length, inner] = layout.axes[i];
      embed.push_back(outer / inner);
      exact = exact && outer % inner == 0 && outer / inner >= length;
    }
  }

  std::vector<long long> embed;
  long long stride;
  long long distance;
  bool exact = true;
};

cufftType type_of(const Problem& problem) {
  const bool single = problem.precision == Precision::f32;
  if (problem.is_real_to_complex()) {
    return single ? CUFFT_R2C : CUFFT_D2Z;
  }
  if (problem.is_complex_to_real()) {
    return single ? CUFFT_C2R : CUFFT_Z2D;
  }
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

bool real_pointers_aligned(const Problem& problem) {
  const Layout real = problem.is_real_to_complex() ? problem.input() : problem.output();
  const bool shifted =
      problem.offset % 2 != 0 && !(problem.in_place && problem.is_complex_to_real());
  const auto looped = real.batch.empty() ? real.batch.end() : real.batch.end() - 1;
  return !shifted && std::all_of(real.batch.begin(), looped,
                                 [](const auto& axis) { return axis.stride % 2 == 0; });
}

}  // namespace

Refusal cufft_refusal(const Problem& problem) {
  const Problem seen = reduced(problem);
  if (!Embedding(seen.input()).exact || !Embedding(seen.output()).exact) {
    return "cuFFT needs each axis's stride to be a multiple of the next one's, and to span that "
           "axis";
  }
  if (seen.in_place && !sides_coincide(seen)) {
    return "in place, cuFFT needs each output where its input was";
  }
  if (seen.domain == Domain::real && !real_pointers_aligned(seen)) {
    return "cuFFT needs real arrays to be aligned like complex ones";
  }
  return std::nullopt;
}

CufftPlan::CufftPlan(const Problem& problem, cudaStream_t stream) : sign_(problem.sign()) {
  const Problem seen = reduced(problem);
  const Layout input = seen.input();
  const Layout output = seen.output();
  for (std::size_t i = 0; i + 1 < seen.batch.size(); ++i) {
    const Axis& axis = seen.batch[i];
    calls_.push_back({axis.length, axis.in_stride * input.element_bytes,
                      axis.out_stride * output.element_bytes});
  }

  cufftHandle handle = 0;
  check(cufftCreate(&handle), "creating a plan");
  handle_.reset(new cufftHandle(handle));
  check(cufftSetAutoAllocation(handle, 0), "creating a plan");

  // The embeddings are always given: without them, cuFFT ignores the strides.
  Embedding in(input);
  Embedding out(output);
  const auto lengths = seen.lengths();
  std::vector<long long> sizes(lengths.begin(), lengths.end());
  std::size_t work = 0;
  check(
      cufftMakePlanMany64(handle, static_cast<int>(sizes.size()), sizes.data(), in.embed.data(),
                          in.stride, in.distance, out.embed.data(), out.stride, out.distance,
                          type_of(seen), seen.batch.empty() ? 1 : seen.batch.back().length, &work),
      "planning");
  work_bytes_ = static_cast<Size>(work);
  check(cufftSetStream(handle, stream), "setting the stream");
}

void CufftPlan::Destroy::operator()(const cufftHandle* handle) const noexcept {
  // It fails only once the context is broken, which the call that broke it has reported.
  cufftDestroy(*handle);
  delete handle;
}

void CufftPlan::use_work_area(void* area) const {
  if (work_bytes_ > 0) {
    check(cufftSetWorkArea(*handle_, area), "setting the work area");
  }
}

void CufftPlan::execute(void* input, void* output) const {
  for (Size call = 0; call < element_count(calls_); ++call) {
    const Offsets offsets = offsets_at(calls_, call);
    check(cufftXtExec(*handle_, static_cast<std::byte*>(input) + offsets.in,
                      static_cast<std::byte*>(output) + offsets.out, sign_),
          "executing");
  }
}

Size cufft_table_bytes(Size length, Size complex_bytes) {
  // Above this prime it uses Bluestein's algorithm, which keeps a chirp and its padded transform.
  constexpr Size largest_radix = 127;
  if (length == 1 || prime_factors(length).back() <= largest_radix) {
    return 0;
  }
  return (length + static_cast<Size>(std::bit_ceil<std::uint64_t>(2 * length - 1))) * complex_bytes;
}

Strings cufft_libraries() {
  const auto part = [](libraryPropertyType which) {
    int value = 0;
    check(cufftGetProperty(which, &value), "reading its version");
    return value;
  };
  return {{"cuFFT",
           fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL))}};
}

}  // namespace fftarena::fft
