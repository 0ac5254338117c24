// Variants in front of a pretended library, which refuses prime factors above 13 and is otherwise
// FFTW. Each has one quirk in its size check, its library, or its way with non-Hermitian input.

#include <unistd.h>

#include <complex>
#include <cstdlib>

#include <fftarena/module.hpp>

#include "impls/fft/variants/fftw/linked_fftw.hpp"

namespace fftarena::fft {
namespace {

/// For f64 alone.
class QuirkyPlan final : public Plan {
 public:
  QuirkyPlan(std::string quirk, const Problem& problem, const Buffers& buffers)
      : quirk_(std::move(quirk)),
        problem_(problem),
        buffers_(buffers),
        plan_(make_fftw_plan(linked_fftw(), problem, buffers, {})) {}

  ~QuirkyPlan() override {
    if (quirk_ == "dies-when-freed" || (quirk_ == "skew-corrupts" && met_skew_)) {
      std::abort();
    }
  }

  void execute() override {
    const double skew = problem_.is_complex_to_real()
                            ? static_cast<std::complex<double>*>(buffers_.input)->imag()
                            : 0;
    plan_->execute();
    double& first = *static_cast<double*>(buffers_.output);
    if ((quirk_ == "bad-at-12" && problem_.points() == 12) ||
        (quirk_ == "unguarded" && problem_.largest_prime_factor() > 13)) {
      first += 1;
    }
    if (skew == 0) {
      return;
    }
    met_skew_ = true;
    if (quirk_ == "skew-leaks") {
      first += skew;
    } else if (quirk_ == "skew-overflows") {
      first = HUGE_VAL;
    } else if (quirk_ == "skew-throws") {
      throw std::runtime_error("that is not Hermitian");
    } else if (quirk_ == "skew-aborts") {
      std::abort();
    } else if (quirk_ == "skew-hangs") {
      pause();
    }
  }

 private:
  std::string quirk_;
  const Problem& problem_;
  Buffers buffers_;
  std::unique_ptr<Plan> plan_;
  bool met_skew_ = false;
};

class QuirkyVariant final : public Variant {
 public:
  explicit QuirkyVariant(std::string quirk) : quirk_(std::move(quirk)) {}

  [[nodiscard]] VariantInfo info() const override { return {.name = quirk_}; }

  [[nodiscard]] Refusal size_refusal(const Problem& problem) const override {
    const Size largest = std::map<std::string, Size>{{"timid", 11}, {"boastful", 17}}[quirk_];
    return problem.largest_prime_factor() > (largest > 0 ? largest : 13) ? "too rough" : Refusal();
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    return problem.precision == Precision::f32 ? "no f32" : Refusal();
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return problem.is_complex_to_real();
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& /*context*/) const override {
    if (problem.largest_prime_factor() > 13 && quirk_ != "unguarded") {
      throw Unsupported("code 4097");
    }
    return std::make_unique<QuirkyPlan>(quirk_, problem, buffers);
  }

 private:
  std::string quirk_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  for (const char* quirk :
       {"honest", "timid", "boastful", "unguarded", "bad-at-12", "skew-leaks", "skew-overflows",
        "skew-throws", "skew-aborts", "skew-hangs", "skew-corrupts", "dies-when-freed"}) {
    registry.add(std::make_shared<fftarena::fft::QuirkyVariant>(quirk));
  }
}
