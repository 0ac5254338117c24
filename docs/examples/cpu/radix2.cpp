// A plug-in for the fft suite: the textbook radix-2 FFT, on the host.

#include <bit>
#include <complex>
#include <numbers>

#include <fftarena/fft/variant.hpp>
#include <fftarena/module.hpp>

using namespace fftarena;
using Value = std::complex<double>;

void radix2(const Value* in, Value* out, Size length, Size stride) {
  if (const Size half = length / 2; half > 0) {
    radix2(in, out, half, 2 * stride);
    radix2(in + stride, out + half, half, 2 * stride);
    for (Size k = 0; k < half; ++k) {
      const Value odd = std::polar(1.0, -std::numbers::pi * k / half) * out[half + k];
      out[half + k] = out[k] - odd;
      out[k] += odd;
    }
  } else {
    *out = *in;
  }
}

struct Radix2 : fft::Variant {
  VariantInfo info() const override { return {.name = "radix2"}; }
  Refusal refusal(const fft::Problem& problem, const VariantContext&) const override {
    const std::size_t power_of_two = std::bit_floor<std::size_t>(problem.points());
    const bool plain = to_string(problem) == "ocf" + std::to_string(power_of_two);
    return plain && problem.precision == Precision::f64 ? Refusal() : "it takes ocf2^N in f64";
  }
  std::unique_ptr<fft::Plan> plan(const fft::Problem& problem, const fft::Buffers& buffers,
                                  const VariantContext&) const override {
    auto* in = static_cast<Value*>(buffers.input);
    auto* out = static_cast<Value*>(buffers.output);
    return fft::plan_calling([=, &problem] { radix2(in, out, problem.points(), 1); });
  }
};

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<Radix2>());
}
