// The textbook out-of-core schedule for a Z x Y x X array, with Z = Z1 Z2, z = z1 Z2 + z2 and the
// frequency k = k1 + Z1 k2. A chunk travels in eight pieces on eight streams, so gathering overlaps
// uploading and scattering overlaps downloading. Every other step waits for the one before.
//
// Pass 1: gather [z1][z2][y][x]; Z1 transforms to [z2][y][x][k1]; twiddle; Y transforms; download.
// Pass 2: gather [z2][y][x][k1]; Z2 transforms to [y][x][k1][k2]; X transforms to [y][k1][k2][x];
// download; scatter.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <fftarena/cuda.hpp>
#include <fftarena/memory.hpp>

#include "impls/fft/kernels/cufft_plan.hpp"
#include "impls/fft/kernels/reorder.hpp"
#include "impls/fft/kernels/strides.hpp"
#include "impls/fft/variants/variants.hpp"

namespace fftarena::fft {
namespace {

using namespace strided;
using kernels::fft::cufft_table_bytes;
using kernels::fft::CufftPlan;
using kernels::fft::Reorder;
using kernels::fft::Transform;

constexpr Size largest_chunk_bytes = 256 * mebibyte;
constexpr Size pieces = 8;

/// The sizes, and how much of z2 and x a chunk of pass 1 holds, and of y a chunk of pass 2.
struct Tiling {
  Size z1, z2, y, x;
  Size chunk_z2, chunk_x, chunk_y;

  [[nodiscard]] Size first_elements() const { return z1 * chunk_z2 * y * chunk_x; }
  [[nodiscard]] Size second_elements() const { return z1 * z2 * chunk_y * x; }
};

Size largest_divisor(Size n, Size limit) {
  const auto all = divisors(n);
  return *std::prev(std::ranges::upper_bound(all, std::max<Size>(limit, 1)));
}

/// The largest chunks within `capacity` elements, or else the smallest that there are.
Tiling tile(const Problem& problem, Size capacity) {
  const Size z = problem.axes[0].length;
  const Size y = problem.axes[1].length;
  const Size x = problem.axes[2].length;
  const Size z1 = largest_divisor(z, static_cast<Size>(std::sqrt(static_cast<double>(z))));
  const Size chunk_x = largest_divisor(x, capacity / (z1 * y));
  return {.z1 = z1,
          .z2 = z / z1,
          .y = y,
          .x = x,
          .chunk_z2 = largest_divisor(z / z1, capacity / (z1 * y * chunk_x)),
          .chunk_x = chunk_x,
          .chunk_y = largest_divisor(y, capacity / (z * x))};
}

/// The four plans of a tiling.
struct Transforms {
  Transforms(const Problem& whole, const Tiling& t, cudaStream_t stream)
      : along_z1(transposing(whole, t.z1, t.first_elements() / t.z1), stream),
        along_y(
            batch_of(whole, {t.y, t.chunk_x * t.z1, t.chunk_x * t.z1}, {t.chunk_x * t.z1, 1, 1}),
            stream),
        along_z2(transposing(whole, t.z2, t.second_elements() / t.z2), stream),
        along_x(transposing(whole, t.x, t.z1 * t.z2), stream) {}

  static Transform batch_of(const Problem& whole, Axis axis, Axis batch) {
    return {{axis}, {batch}, whole.precision, whole.sign()};
  }

  /// From [length][count] to [count][length].
  static Transform transposing(const Problem& whole, Size length, Size count) {
    return batch_of(whole, {length, count, 1}, {count, 1, length});
  }

  [[nodiscard]] std::array<const CufftPlan*, 4> all() const {
    return {&along_z1, &along_y, &along_z2, &along_x};
  }

  [[nodiscard]] Size work_bytes() const {
    return std::ranges::max(all(), {}, &CufftPlan::work_bytes)->work_bytes();
  }

  CufftPlan along_z1, along_y, along_z2, along_x;
};

Size buffer_bytes(const Problem& problem, const Tiling& tiling) {
  return std::max(tiling.first_elements(), tiling.second_elements()) * problem.complex_bytes();
}

Tiling tile_within_budget(const Problem& problem) {
  const Size budget = problem.memory.value_or(INT64_MAX);
  Size tables = 0;
  for (const Size length : problem.lengths()) {
    tables += cufft_table_bytes(length, problem.complex_bytes());
  }
  for (Size chunk = std::min(largest_chunk_bytes, budget / 5 * 2);; chunk /= 2) {
    const Tiling tiling = tile(problem, chunk / problem.complex_bytes());
    const Size bytes = buffer_bytes(problem, tiling);
    const Size needed = 2 * bytes + Transforms(problem, tiling, nullptr).work_bytes() + tables;
    if (needed <= budget && tiling.first_elements() <= Reorder::max_elements) {
      return tiling;
    }
    if (chunk == 0 || buffer_bytes(problem, tile(problem, 1)) == bytes) {
      throw Unsupported(
          fmt::format("its smallest chunks need {} of device memory, and {} is allowed",
                      format_bytes(needed), format_bytes(budget)));
    }
  }
}

class TextbookPlan final : public Plan {
 public:
  TextbookPlan(const Problem& problem, const Buffers& buffers, Device& device)
      : problem_(problem),
        buffers_(buffers),
        device_(device),
        stream_(cuda::stream_of(device)),
        element_(problem.complex_bytes()),
        tiling_(tile_within_budget(problem)),
        between_(problem.points() * element_, &device),
        staging_(buffer_bytes(problem, tiling_), &device),
        first_(device, buffer_bytes(problem, tiling_)),
        second_(device, buffer_bytes(problem, tiling_)),
        transforms_(problem, tiling_, stream_),
        workspace_(device, transforms_.work_bytes()) {
    for (const CufftPlan* plan : transforms_.all()) {
      plan->use_work_area(workspace_.data());
    }
  }

  void execute() override {
    cuda::PhaseClock clock;
    run(clock);
  }

  Numbers execute_in_phases() override {
    cuda::PhaseClock clock(stream_);
    run(clock);
    return clock.seconds();
  }

  [[nodiscard]] Numbers metrics() const override {
    const Size chunks = problem_.points() / tiling_.first_elements() +
                        problem_.points() / tiling_.second_elements();
    return {{"passes", 2},
            {"chunks", static_cast<double>(chunks)},
            {"chunk_bytes", static_cast<double>(buffer_bytes(problem_, tiling_))}};
  }

 private:
  /// A range of a chunk's slowest axis, which is contiguous in its buffer.
  struct Piece {
    std::vector<Axis> axes;
    Offsets start;
    const cuda::Stream* stream;
  };

  void run(cuda::PhaseClock& clock) {
    const Tiling& t = tiling_;
    device_.synchronize();
    std::byte* next = between_.data();
    for (Size z2 = 0; z2 < t.z2; z2 += t.chunk_z2) {
      for (Size x = 0; x < t.x; x += t.chunk_x) {
        first_pass(z2, x, next, clock);
        next += t.first_elements() * element_;
      }
    }
    for (Size y = 0; y < t.y; y += t.chunk_y) {
      second_pass(y, clock);
    }
  }

  void first_pass(Size z2, Size x, std::byte* result, cuda::PhaseClock& clock) {
    const Tiling& t = tiling_;
    const Size plane = t.y * t.x;
    upload(static_cast<std::byte*>(buffers_.input) + (z2 * plane + x) * element_,
           {t.z1, t.chunk_z2, t.y, t.chunk_x}, {t.z2 * plane, plane, t.x, 1}, clock);
    clock.on_stream("fft", stream_,
                    [&] { transforms_.along_z1.execute(first_.data(), second_.data()); });

    Reorder twiddle{.twiddles = 1, .sign = problem_.sign()};
    const Size slab = t.y * t.chunk_x * t.z1;
    const int k1_axis = twiddle.add_axis(t.z1, 1);
    twiddle.add_axis(t.y * t.chunk_x, t.z1);
    twiddle.twiddle[0] = {k1_axis, twiddle.add_axis(t.chunk_z2, slab), z2, t.z1 * t.z2};
    clock.on_stream("twiddle", stream_, [&] {
      reorder_on_device(twiddle, problem_.precision, second_.data(), second_.data(), stream_);
    });

    clock.on_stream("fft", stream_, [&] {
      for (Size i = 0; i < t.chunk_z2; ++i) {
        std::byte* data = second_.data() + i * slab * element_;
        transforms_.along_y.execute(data, data);
      }
    });
    const auto parts = cut(packed({t.first_elements()}));
    download(result, second_, parts, clock);
    for (const Piece& piece : parts) {
      piece.stream->synchronize();
    }
  }

  void second_pass(Size y, cuda::PhaseClock& clock) {
    const Tiling& t = tiling_;
    // Pass 1 left [z2 chunk][x chunk][z2][y][x][k1].
    const Size row = t.chunk_x * t.z1;
    const Size x_chunks = t.x / t.chunk_x;
    upload(between_.data() + y * row * element_,
           {t.z2 / t.chunk_z2, t.chunk_z2, t.chunk_y, x_chunks, row},
           {x_chunks * t.first_elements(), t.y * row, row, t.first_elements(), 1}, clock);
    clock.on_stream("fft", stream_, [&] {
      transforms_.along_z2.execute(first_.data(), second_.data());
      for (Size i = 0; i < t.chunk_y; ++i) {
        const Size offset = i * t.z1 * t.z2 * t.x * element_;
        transforms_.along_x.execute(second_.data() + offset, first_.data() + offset);
      }
    });

    const Size plane = t.y * t.x;
    auto axes = packed({t.chunk_y, t.z1, t.z2, t.x});
    axes[0].out_stride = t.x;
    axes[1].out_stride = plane;
    axes[2].out_stride = t.z1 * plane;
    const auto parts = cut(axes);
    download(staging_.data(), first_, parts, clock);
    for (const Piece& piece : parts) {
      piece.stream->synchronize();
      clock.on_host("scatter", [&] {
        copy_strided(
            static_cast<std::byte*>(buffers_.output) + (y * t.x + piece.start.out) * element_,
            staging_.data() + piece.start.in * element_, piece.axes, element_);
      });
    }
  }

  /// Eight pieces, on a stream each. Where the slowest axis is shorter, each of its slices is cut.
  [[nodiscard]] std::vector<Piece> cut(std::vector<Axis> axes) const {
    std::vector<Axis> outer;
    while (axes.size() > 1 && element_count(outer) * axes.front().length < pieces) {
      outer.push_back(axes.front());
      axes.erase(axes.begin());
    }
    const Axis axis = axes.front();
    const Size slices = element_count(outer);
    const Size step = divide_up(axis.length, divide_up(pieces, slices));
    std::vector<Piece> result;
    for (Size slice = 0; slice < slices; ++slice) {
      const Offsets base = offsets_at(outer, slice);
      for (Size first = 0; first < axis.length; first += step) {
        axes.front().length = std::min(step, axis.length - first);
        result.push_back({axes,
                          {base.in + first * axis.in_stride, base.out + first * axis.out_stride},
                          &streams_[result.size() % pieces]});
      }
    }
    return result;
  }

  /// Gathers a box into the first buffer, and waits.
  void upload(const std::byte* from, const std::vector<Size>& lengths,
              const std::vector<Size>& strides, cuda::PhaseClock& clock) {
    auto axes = packed(lengths);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      axes[i].in_stride = strides[i];
    }
    const auto parts = cut(axes);
    for (const Piece& piece : parts) {
      const Size offset = piece.start.out * element_;
      clock.on_host("gather", [&] {
        copy_strided(staging_.data() + offset, from + piece.start.in * element_, piece.axes,
                     element_);
      });
      transfer(first_.data() + offset, staging_.data() + offset, piece, clock);
    }
    for (const Piece& piece : parts) {
      piece.stream->synchronize();
    }
  }

  /// Waits for the transforms, and starts the pieces on their way.
  void download(std::byte* to, const DeviceMemory& from, const std::vector<Piece>& parts,
                cuda::PhaseClock& clock) {
    device_.synchronize();
    for (const Piece& piece : parts) {
      const Size offset = piece.start.in * element_;
      transfer(to + offset, from.data() + offset, piece, clock);
    }
  }

  void transfer(std::byte* to, const std::byte* from, const Piece& piece,
                cuda::PhaseClock& clock) const {
    clock.on_stream("transfer", piece.stream->get(), [&] {
      cuda::check(cudaMemcpyAsync(to, from, element_count(piece.axes) * element_, cudaMemcpyDefault,
                                  piece.stream->get()),
                  "a transfer");
    });
  }

  const Problem& problem_;
  Buffers buffers_;
  Device& device_;
  cudaStream_t stream_;
  Size element_;
  Tiling tiling_;
  HostMemory between_;
  HostMemory staging_;
  DeviceMemory first_;
  DeviceMemory second_;
  Transforms transforms_;
  DeviceMemory workspace_;
  std::array<cuda::Stream, pieces> streams_;
};

class TextbookVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {
        .name = "decomposed-baseline",
        .description = "Out of core, by the textbook: gather, upload, transform, download, scatter",
        .role = Role::baseline,
        .device = "cuda"};
  }

  [[nodiscard]] Strings libraries() const override { return {{"cuFFT", cufft::release()}}; }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    if (problem.domain == Domain::real || problem.axes.size() != 3 || problem.members() != 1 ||
        !problem.input().is_contiguous() || !problem.output().is_contiguous()) {
      return "it takes one contiguous complex 3D array only";
    }
    return std::nullopt;
  }

  /// It reaches the arrays through pinned buffers of its own.
  [[nodiscard]] Residence residence(const VariantContext& /*context*/) const override {
    return Residence::host;
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return std::make_unique<TextbookPlan>(problem, buffers, *context.device);
  }
};

}  // namespace

std::shared_ptr<Variant> make_decomposed_baseline() {
  return std::make_shared<TextbookVariant>();
}

}  // namespace fftarena::fft
