// FFTW with planted faults, for `race` and its tests. `planted` works on one thread, and
// `planted-threads` on all that it is given.
//
//   slowdown=P    Each execution takes P percent longer.
//   error=E       Complex f64 outputs are off by the factor 1 + E.
//   wrong-in=N    The Nth process to make a plan gives wrong answers, counted in the folder
//   aborts-in=N   `processes`; or it aborts.
//   declines=1    It takes no problem.

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include <fftarena/module.hpp>
#include <fftarena/phases.hpp>

#include "impls/fft/benchmarks/planted.hpp"
#include "impls/fft/variants/fftw/linked_fftw.hpp"

namespace fftarena::fft {
namespace {

bool strikes(const char* fault) {
  if (planted(fault) == 0) {
    return false;
  }
  std::filesystem::create_directories("processes/" + std::to_string(getpid()));
  const auto count = std::distance(std::filesystem::directory_iterator("processes"), {});
  return static_cast<double>(count) == planted(fault);
}

class PlantedVariant final : public Variant {
 public:
  explicit PlantedVariant(bool has_threads) : has_threads_(has_threads) {}

  [[nodiscard]] VariantInfo info() const override {
    return {.name = has_threads_ ? "planted-threads" : "planted"};
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& /*context*/) const override {
    const bool takes = problem.domain == Domain::complex && problem.precision == Precision::f64 &&
                       problem.output().is_dense() && planted("declines") == 0;
    return takes ? Refusal() : "it takes dense complex data in f64";
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    if (strikes("aborts-in")) {
      std::abort();
    }
    const std::shared_ptr<Plan> inner = make_fftw_plan(
        linked_fftw(), problem, buffers, {.threads = has_threads_ ? context.threads : 1});
    const double error = strikes("wrong-in") ? 1 : planted("error");
    const double share = planted("slowdown") / 100;
    const std::span values(static_cast<double*>(buffers.output),
                           error > 0 ? 2 * problem.output().count() : 0);
    return plan_calling([=, fastest = HUGE_VAL]() mutable {
      const Stopwatch watch;
      inner->execute();
      for (double& value : values) {
        value += value * error;
      }
      // An interruption is not the transform's time.
      const double seconds = watch.seconds();
      fastest = std::min(fastest, seconds);
      for (const double end = seconds + share * std::min(seconds, 1.5 * fastest);
           watch.seconds() < end;) {
      }
    });
  }

 private:
  bool has_threads_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  for (const bool has_threads : {false, true}) {
    registry.add(std::make_shared<fftarena::fft::PlantedVariant>(has_threads));
  }
}
