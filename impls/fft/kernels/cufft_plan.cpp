#include "impls/fft/kernels/cufft_plan.hpp"

#include <algorithm>
#include <bit>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft {
namespace {

/// The transform as cuFFT should see it: with the batch merged and its longest axis last.
Transform reduced(Transform transform) {
  transform.axes = without_unit_axes(transform.axes, transform.is_real);
  if (!transform.is_real) {
    std::ranges::stable_sort(transform.axes, std::greater<>(), &Axis::in_stride);
  }
  transform.batch = merged(transform.batch);
  std::ranges::stable_sort(transform.batch, {}, &Axis::length);
  return transform;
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

cufftType type_of(const Transform& transform) {
  const bool single = transform.precision == Precision::f32;
  if (transform.is_real_to_complex()) {
    return single ? CUFFT_R2C : CUFFT_D2Z;
  }
  if (transform.is_complex_to_real()) {
    return single ? CUFFT_C2R : CUFFT_Z2D;
  }
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

bool real_pointers_aligned(const Transform& transform, Size offset) {
  const Layout real = transform.is_real_to_complex() ? transform.input() : transform.output();
  const bool shifted = offset % 2 != 0 && !(transform.in_place && transform.is_complex_to_real());
  const auto looped = real.batch.empty() ? real.batch.end() : real.batch.end() - 1;
  return !shifted && std::all_of(real.batch.begin(), looped,
                                 [](const auto& axis) { return axis.stride % 2 == 0; });
}

cufft::DataTypes half_types_of(const Transform& transform) {
  const bool is_f16 = transform.precision == Precision::f16;
  const cudaDataType real = is_f16 ? CUDA_R_16F : CUDA_R_16BF;
  const cudaDataType complex = is_f16 ? CUDA_C_16F : CUDA_C_16BF;
  return {transform.is_real_to_complex() ? real : complex,
          transform.is_complex_to_real() ? real : complex, complex};
}

std::optional<std::string> half_refusal(const Transform& seen) {
  if (!std::has_single_bit(static_cast<std::uint64_t>(seen.points()))) {
    return "in half precision, cuFFT takes only powers of two";
  }
  const Layout real = seen.is_real_to_complex() ? seen.input() : seen.output();
  if (seen.is_real && real.axes.back().stride != 1) {
    return "in half precision, cuFFT takes no stride on the real side";
  }
  return std::nullopt;
}

cufft::Plan make_plan(const Transform& seen, cudaStream_t stream) {
  // The embeddings are always given: without them, cuFFT ignores the strides.
  const Embedding in(seen.input());
  const Embedding out(seen.output());
  const auto lengths = seen.lengths();
  const std::vector<long long> sizes(lengths.begin(), lengths.end());
  const auto plan_of = [&](auto type) -> cufft::Plan {
    return {static_cast<int>(sizes.size()),
            sizes.data(),
            {in.embed.data(), in.stride, in.distance},
            {out.embed.data(), out.stride, out.distance},
            type,
            seen.batch.empty() ? 1 : seen.batch.back().length,
            stream};
  };
  return precision_traits(seen.precision).is_half() ? plan_of(half_types_of(seen))
                                                    : plan_of(type_of(seen));
}

}  // namespace

std::optional<std::string> cufft_refusal(const Transform& transform, Size offset) {
  const Transform seen = reduced(transform);
  if (!Embedding(seen.input()).exact || !Embedding(seen.output()).exact) {
    return "cuFFT needs each axis's stride to be a multiple of the next one's, and to span that "
           "axis";
  }
  if (seen.in_place && !sides_coincide(seen.input(), seen.output())) {
    return "in place, cuFFT needs each output where its input was";
  }
  if (seen.is_real && !real_pointers_aligned(seen, offset)) {
    return "cuFFT needs real arrays to be aligned like complex ones";
  }
  return precision_traits(seen.precision).is_half() ? half_refusal(seen) : std::nullopt;
}

CufftPlan::CufftPlan(const Transform& transform, cudaStream_t stream)
    : plan_(make_plan(reduced(transform), stream)), sign_(transform.sign) {
  const Transform seen = reduced(transform);
  const Layout input = seen.input();
  const Layout output = seen.output();
  for (std::size_t i = 0; i + 1 < seen.batch.size(); ++i) {
    const Axis& axis = seen.batch[i];
    calls_.push_back({axis.length, axis.in_stride * input.element_bytes,
                      axis.out_stride * output.element_bytes});
  }
}

void CufftPlan::execute(void* input, void* output) const {
  for (Size call = 0; call < element_count(calls_); ++call) {
    const Offsets offsets = offsets_at(calls_, call);
    plan_.execute(static_cast<std::byte*>(input) + offsets.in,
                  static_cast<std::byte*>(output) + offsets.out, sign_);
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

}  // namespace fftarena::kernels::fft
