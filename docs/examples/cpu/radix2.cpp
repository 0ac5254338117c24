// A plug-in for the fft suite: the textbook radix-2 FFT, on the host.

#include <bit>
#include <complex>
#include <numbers>

#include <fftarena/fft/variant.hpp>
#include <fftarena/module.hpp>

using namespace fftarena;
using Value = std::complex<double>;

struct Radix2Plan : fft::Plan {
  Radix2Plan(const fft::Problem& problem, const fft::Buffers& buffers)
      : length(problem.points()), buffers(buffers) {
    for (Size k = 0; k < length / 2; ++k) {
      roots.push_back(std::polar(1.0, problem.sign() * 2 * std::numbers::pi * k / length));
    }
  }
  void transform(const Value* in, Value* out, Size stride) const {
    const Size half = length / stride / 2;
    if (half == 0) {
      *out = *in;
      return;
    }
    transform(in, out, 2 * stride);
    transform(in + stride, out + half, 2 * stride);
    for (Size k = 0; k < half; ++k) {
      const Value odd = roots[k * stride] * out[half + k];
      out[half + k] = out[k] - odd;
      out[k] += odd;
    }
  }
  void execute() override {
    transform(static_cast<Value*>(buffers.input), static_cast<Value*>(buffers.output), 1);
  }
  Size length;
  fft::Buffers buffers;
  std::vector<Value> roots;
};

struct Radix2 : fft::Variant {
  VariantInfo info() const override { return {.name = "radix2"}; }
  Refusal refusal(const fft::Problem& problem, const VariantContext&) const override {
    const std::uint64_t length = problem.points();
    const bool plain = to_string(problem) == "ocf" + std::to_string(length);
    return plain && std::has_single_bit(length) && problem.precision == Precision::f64
               ? Refusal()
               : "it takes ocfN in f64, for powers of two";
  }
  std::unique_ptr<fft::Plan> plan(const fft::Problem& problem, const fft::Buffers& buffers,
                                  const VariantContext&) const override {
    return std::make_unique<Radix2Plan>(problem, buffers);
  }
};

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<Radix2>());
}
