// Each kernel makes one pass over its arrays, and is bound by device memory.

#include "harness/cuda/arithmetic.hpp"

#include <bit>

#include <fftarena/memory.hpp>
#include <fftarena/reduce.hpp>

namespace fftarena::cuda {
namespace {

struct Poisoning {
  std::uint32_t* to;
  Size words;
  std::uint64_t pattern;
};

__global__ void poison_words(Poisoning args) {
  for (Size i = item_number(); i < args.words; i += item_stride()) {
    const bool is_high = reinterpret_cast<std::uintptr_t>(args.to + i) % 8 != 0;
    args.to[i] = static_cast<std::uint32_t>(is_high ? args.pattern >> 32 : args.pattern);
  }
}

struct Sampling {
  const std::uint32_t* from;
  Size words;
  int count;
  std::uint32_t* to;
};

__global__ void sample_words(Sampling args) {
  if (const int i = thread_number(); i < args.count) {
    args.to[i] = __ldcv(args.from + ArrayArithmetic::sampled_word(i, args.count, args.words));
  }
}

/// The maxima are the bits of doubles that are not negative, which are ordered as those are.
struct Totals {
  double error_squares;
  double answer_squares;
  long long largest_error;
  long long peak;
  int touches_gap;
};

template <class Stored>
struct Mixing {
  using Real = ArithmeticType<Stored>;

  Mixing(const MixedArray& mixture, const std::byte* given, Totals* all)
      : first(reinterpret_cast<const Stored*>(mixture.first)),
        second(reinterpret_cast<const Stored*>(mixture.second)),
        array(reinterpret_cast<Stored*>(const_cast<std::byte*>(given))),
        count(mixture.bytes / Size{sizeof(Stored)}),
        first_weight(static_cast<Real>(mixture.first_weight)),
        second_weight(static_cast<Real>(mixture.second_weight)),
        unit(mixture.unit),
        totals(all) {}

  [[nodiscard]] __device__ Stored at(Size i) const {
    const Stored term = first[i];
    return isnan(Real{term}) ? term
                             : mix_reals<Stored>(first_weight, term, second_weight, second[i]);
  }

  const Stored* first;
  const Stored* second;
  Stored* array;
  Size count;
  Real first_weight;
  Real second_weight;
  double unit;
  Totals* totals;
};

template <class Stored>
__global__ void mix_arrays(Mixing<Stored> args) {
  for (Size i = item_number(); i < args.count; i += item_stride()) {
    args.array[i] = args.at(i);
  }
}

__device__ long long bits_of(float value) {
  return __float_as_int(value);
}

__device__ long long bits_of(double value) {
  return __double_as_longlong(value);
}

__device__ double square(double value) {
  return value * value;
}

__device__ Totals merged(const Totals& a, const Totals& b) {
  return {a.error_squares + b.error_squares, a.answer_squares + b.answer_squares,
          max(a.largest_error, b.largest_error), max(a.peak, b.peak),
          a.touches_gap | b.touches_gap};
}

/// Widening a 16-bit NaN keeps all its bits, so gaps are compared as floats too.
template <class Stored>
__global__ void compare_arrays(Mixing<Stored> args) {
  using Real = ArithmeticType<Stored>;
  Totals own{};
  for (Size i = item_number(); i < args.count; i += item_stride()) {
    const Real expected = args.at(i);
    const Real found = args.array[i];
    if (isnan(expected)) {
      own.touches_gap |= bits_of(found) != bits_of(expected) ? 1 : 0;
      continue;
    }
    const double error = isnan(found) ? HUGE_VAL : fabs(static_cast<double>(found - expected));
    const double answer = fabs(static_cast<double>(expected));
    own = merged(own, {square(error * args.unit), square(answer * args.unit), bits_of(error),
                       bits_of(answer), 0});
  }
  reduce_block(
      own, [](const Totals& a, const Totals& b) { return merged(a, b); },
      [&](const Totals& block) {
        atomicAdd(&args.totals->error_squares, block.error_squares);
        atomicAdd(&args.totals->answer_squares, block.answer_squares);
        atomicMax(&args.totals->largest_error, block.largest_error);
        atomicMax(&args.totals->peak, block.peak);
        atomicOr(&args.totals->touches_gap, block.touches_gap);
      });
}

class DeviceArithmetic final : public ArrayArithmetic {
 public:
  DeviceArithmetic(Device& device, cudaStream_t stream)
      : stream_(stream), totals_(device, sizeof(Totals)), fetched_(sizeof(Totals), &device) {
    const auto load = [](auto kernel) {
      cudaFuncAttributes attributes{};
      check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    };
    load(poison_words);
    load(sample_words);
    for (const auto precision : {Precision::f32, Precision::f64, Precision::f16, Precision::bf16}) {
      with_stored_type(precision, [&]<class Stored>(Stored) {
        load(mix_arrays<Stored>);
        load(compare_arrays<Stored>);
      });
    }
  }

  void poison(std::byte* to, Size bytes, std::uint64_t pattern) override {
    launch(poison_words, threads_for_all(bytes / 4), stream_,
           Poisoning{reinterpret_cast<std::uint32_t*>(to), bytes / 4, pattern});
  }

  void mix(const MixedArray& mixture, std::byte* to) override {
    with_stored_type(mixture.precision, [&]<class Stored>(Stored) {
      const Mixing<Stored> args(mixture, to, nullptr);
      launch(mix_arrays<Stored>, threads_for_all(args.count), stream_, args);
    });
  }

  ArrayDistance compare(const MixedArray& mixture, const std::byte* found) override {
    fill_with_zeros(totals_.data(), sizeof(Totals), stream_);
    with_stored_type(mixture.precision, [&]<class Stored>(Stored) {
      const Mixing<Stored> args(mixture, found, reinterpret_cast<Totals*>(totals_.data()));
      launch(compare_arrays<Stored>, threads_for_all(args.count), stream_, args);
    });
    check(cudaMemcpyAsync(fetched_.data(), totals_.data(), sizeof(Totals), cudaMemcpyDeviceToHost,
                          stream_),
          "a download");
    check(cudaStreamSynchronize(stream_), "the work on a stream");
    const auto& all = *reinterpret_cast<const Totals*>(fetched_.data());
    return {all.error_squares, all.answer_squares, std::bit_cast<double>(all.largest_error),
            std::bit_cast<double>(all.peak), all.touches_gap != 0};
  }

  void sample(const std::byte* from, Size bytes, int count, std::uint32_t* to) override {
    launch(sample_words, {1, max_samples}, stream_,
           Sampling{reinterpret_cast<const std::uint32_t*>(from), bytes / 4, count, to});
  }

 private:
  cudaStream_t stream_;
  DeviceMemory totals_;
  HostMemory fetched_;
};

}  // namespace

std::unique_ptr<ArrayArithmetic> make_arithmetic(Device& device, cudaStream_t stream) {
  return std::make_unique<DeviceArithmetic>(device, stream);
}

}  // namespace fftarena::cuda
