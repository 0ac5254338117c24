// Variants with one planted fault each, which the judge must catch. Each comes twice: for the host,
// and as mock-NAME for the mock device. `sound` has no fault, and must pass.

#include <fftw3.h>
#include <unistd.h>

#include <algorithm>
#include <complex>
#include <csignal>
#include <cstring>
#include <numbers>
#include <span>

#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>

#include "impls/fft/variants/fftw/linked_fftw.hpp"

namespace fftarena::fft {
namespace {

/// Radix 2, with each twiddle factor made from the one before.
template <class Real>
void transform_by_recurrence(std::span<std::complex<Real>> x, int sign) {
  const std::size_t half = x.size() / 2;
  if (half == 0) {
    return;
  }
  std::vector<std::complex<Real>> parts(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    parts[i % 2 * half + i / 2] = x[i];
  }
  transform_by_recurrence(std::span(parts).first(half), sign);
  transform_by_recurrence(std::span(parts).last(half), sign);
  const auto step =
      std::polar<Real>(1, static_cast<Real>(sign * std::numbers::pi / static_cast<double>(half)));
  std::complex<Real> twiddle = 1;
  for (std::size_t k = 0; k < half; ++k, twiddle *= step) {
    x[k] = parts[k] + twiddle * parts[half + k];
    x[half + k] = parts[k] - twiddle * parts[half + k];
  }
}

/// Bluestein's identity, summed precisely, but with k^2 not reduced modulo 2N in the chirp.
template <class Real>
void transform_by_careless_chirp(std::span<std::complex<Real>> x, int sign) {
  const Size n = std::ssize(x);
  std::vector<std::complex<long double>> chirp;
  for (Size k = 0; k < n; ++k) {
    const Real angle =
        std::numbers::pi_v<Real> * static_cast<Real>(sign * k * k) / static_cast<Real>(n);
    chirp.emplace_back(std::polar<Real>(1, angle));
  }
  const std::vector<std::complex<long double>> input(x.begin(), x.end());
  for (Size k = 0; k < n; ++k) {
    std::complex<long double> sum = 0;
    for (Size j = 0; j < n; ++j) {
      sum += input[j] * chirp[j] * std::conj(chirp[std::abs(k - j)]);
    }
    x[k] = std::complex<Real>(sum * chirp[k]);
  }
}

template <class Real>
class BrokenPlan final : public Plan {
 public:
  BrokenPlan(std::string fault, const Problem& problem, const Buffers& buffers, Device* device)
      : fault_(std::move(fault)),
        problem_(problem),
        input_(static_cast<Real*>(buffers.input), problem.input().span_bytes() / sizeof(Real)),
        output_(static_cast<Real*>(buffers.output), problem.output().span_bytes() / sizeof(Real)) {
    Problem planned = problem;
    if (fault_ == "wrong-sign" && problem.domain == Domain::complex) {
      planned.direction = static_cast<Direction>(-problem.sign());
    } else if (fault_ == "last-member-unwritten") {
      --planned.batch.at(0).length;
    } else if (fault_ == "over-budget" && device != nullptr) {
      hoard_ = DeviceMemory(*device, problem.memory.value_or(0) - problem.array_bytes() + 1);
    }
    if (fault_ == "plan-cache") {
      // Keyed by the input's length, which orb64 and orb65 share.
      static std::map<Size, Problem> cache;
      planned = cache.try_emplace(problem.input().count(), problem).first->second;
    }
    static int plans = 0;
    if (fault_ == "stale-plans" && ++plans > 1) {
      fault_ = "scale-extra";
    }
    plan_ = make_fftw_plan(linked_fftw(), planned, buffers, {});
  }

  void execute() override {
    ++executions_;
    if ((fault_ == "stale" && executions_ > 1) || (fault_ == "stale-later" && executions_ > 4)) {
      return;
    }
    if (fault_ == "recurrence" || fault_ == "careless-chirp") {
      std::memmove(output_.data(), input_.data(), input_.size_bytes());
      (fault_ == "recurrence"
           ? transform_by_recurrence<Real>
           : transform_by_careless_chirp<Real>)(complex_output(), problem_.sign());
      return;
    }
    if (fault_ == "needs-new-data" && std::ranges::equal(input_, left_behind_)) {
      throw std::runtime_error("the input was not written again");
    }
    plan_->execute();
    spoil_hard_values();
    spoil_values();
    spoil_surroundings();
    if (fault_ == "needs-new-data") {
      left_behind_.assign(input_.begin(), input_.end());
    }
  }

 private:
  [[nodiscard]] std::span<std::complex<Real>> complex_output() const {
    return {reinterpret_cast<std::complex<Real>*>(output_.data()), output_.size() / 2};
  }

  void scale(double factor) {
    for (Real& value : output_) {
      value = static_cast<Real>(value * factor);
    }
  }

  void spoil_values() {
    const auto points = static_cast<double>(problem_.points());
    Real& last = output_[output_.size() - 2];
    if (fault_ == "wrong-sign" && problem_.domain == Domain::real) {
      std::ranges::for_each(complex_output(), [](auto& value) { value = std::conj(value); });
    } else if (fault_ == "permuted") {
      std::swap(complex_output()[1], complex_output()[2]);
    } else if (fault_ == "scale-missing") {
      scale(1 / points);
    } else if (fault_ == "scale-extra") {
      scale(std::sqrt(points));
    } else if (fault_ == "one-wrong") {
      last += static_cast<Real>(0.01 * std::sqrt(points));
    } else if (fault_ == "one-barely-wrong") {
      // Far too little for the l2 limit of a long transform.
      last += static_cast<Real>(200 * std::sqrt(points)) * std::numeric_limits<Real>::epsilon();
    } else if (fault_ == "one-nan") {
      last = std::numeric_limits<Real>::quiet_NaN();
    } else if (fault_ == "replays" && executions_ == 1) {
      first_output_.assign(output_.begin(), output_.end());
    } else if (fault_ == "replays") {
      std::ranges::copy(first_output_, output_.begin());
    }
  }

  /// Out of place. Uniform noise shows none of these.
  void spoil_hard_values() {
    const auto magnitude = [](Real x) { return std::abs(x); };
    const auto is_lone = [](Real x, Real next) { return x != 0 && next == 0; };
    if ((fault_ == "nan-at-zero" && std::ranges::count(input_, 0) > 0) ||
        (fault_ == "divides-by-neighbour" &&
         std::ranges::adjacent_find(input_, is_lone) != input_.end())) {
      output_[0] = std::numeric_limits<Real>::quiet_NaN();
    } else if (fault_ == "half-inside") {
      std::ranges::replace_if(output_, [](Real x) { return std::abs(x) > 65504; }, HUGE_VALF);
    } else if (fault_ == "drops-small") {
      std::ranges::replace_if(output_, [](Real x) { return std::abs(x) < 1e-20; }, 0);
    } else if (fault_ == "one-scale-for-all") {
      // As in block floating point, with one exponent for the whole batch.
      const Real peak = magnitude(std::ranges::max(output_, {}, magnitude));
      std::ranges::replace_if(output_, [&](Real x) { return std::abs(x) < 1e-9 * peak; }, 0);
    }
  }

  void spoil_surroundings() {
    if (fault_ == "past-the-end") {
      *std::to_address(output_.end()) = 0;
    } else if (fault_ == "scales-past-the-end") {
      *std::to_address(output_.end()) *= 2;
    } else if (fault_ == "reads-past-the-end") {
      output_[0] += 0 * *std::to_address(input_.end());
    } else if (fault_ == "before-the-input") {
      *(input_.data() - 1) = 0;
    } else if (fault_ == "fills-gap") {
      output_[problem_.output().is_complex ? 2 : 1] = 0;
    } else if (fault_ == "changes-input") {
      input_.back() += 1;
    } else if (fault_ == "crash") {
      std::raise(SIGABRT);
    } else if (fault_ == "hang") {
      pause();
    }
  }

  std::string fault_;
  const Problem& problem_;
  std::span<Real> input_;
  std::span<Real> output_;
  std::unique_ptr<Plan> plan_;
  DeviceMemory hoard_;
  std::vector<Real> first_output_;
  std::vector<Real> left_behind_;
  int executions_ = 0;
};

class BrokenVariant final : public Variant {
 public:
  BrokenVariant(std::string fault, std::string device)
      : fault_(std::move(fault)), device_(std::move(device)) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = device_.empty() ? fault_ : device_ + "-" + fault_, .device = device_};
  }
  [[nodiscard]] Refusal refusal(const Problem& /*problem*/,
                                const VariantContext& /*context*/) const override {
    return std::nullopt;
  }
  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real() && fault_ != "undeclared-c2r";
  }
  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return with_real_type(problem.precision, [&]<class Real>(Real) -> std::unique_ptr<Plan> {
      return std::make_unique<BrokenPlan<Real>>(fault_, problem, buffers, context.device);
    });
  }

 private:
  std::string fault_;
  std::string device_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  for (const char* fault : {"sound",
                            "needs-new-data",
                            "nan-at-zero",
                            "divides-by-neighbour",
                            "half-inside",
                            "drops-small",
                            "one-scale-for-all",
                            "wrong-sign",
                            "permuted",
                            "scale-missing",
                            "scale-extra",
                            "recurrence",
                            "careless-chirp",
                            "one-wrong",
                            "one-barely-wrong",
                            "one-nan",
                            "last-member-unwritten",
                            "past-the-end",
                            "scales-past-the-end",
                            "reads-past-the-end",
                            "before-the-input",
                            "fills-gap",
                            "changes-input",
                            "undeclared-c2r",
                            "stale",
                            "stale-later",
                            "replays",
                            "plan-cache",
                            "stale-plans",
                            "over-budget",
                            "crash",
                            "hang"}) {
    for (const char* device : {"", "mock"}) {
      registry.add(std::make_shared<fftarena::fft::BrokenVariant>(fault, device));
    }
  }
}
