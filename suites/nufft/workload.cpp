#include "suites/nufft/workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fftarena/array_arithmetic.hpp>
#include <fftarena/mirrored_buffer.hpp>
#include <fftarena/random.hpp>

#include "suites/nufft/arrays.hpp"
#include "suites/nufft/hard_inputs.hpp"

namespace fftarena::nufft {
namespace {

class PlanWithPoints final : public WrappedPlan<Plan> {
 public:
  using WrappedPlan::WrappedPlan;
  void set_up(const TestVector& /*vector*/) override { inner().set_points(); }
};

Data mixed_data(const Problem& problem, const Mixture& mixture) {
  const Data& first = dynamic_cast<const Judge&>(*mixture.first).data();
  const Data& second = dynamic_cast<const Judge&>(*mixture.second).data();
  Data data = first;
  with_real_type(problem.precision, [&]<class Real>(Real) {
    const auto mix = [&](double a, double b) -> double {
      return mix_reals<Real>(mixture.first_weight, a, mixture.second_weight, b);
    };
    std::ranges::transform(first.values, second.values, data.values.begin(), [&](auto a, auto b) {
      return std::complex(mix(a.real(), b.real()), mix(a.imag(), b.imag()));
    });
  });
  return data;
}

class NufftWorkload final : public ArrayWorkload {
 public:
  NufftWorkload(Scenario scenario, Files files, std::uint64_t seed)
      : scenario_(std::move(scenario)),
        files_(std::move(files)),
        task_{problem_, output_shape(problem_, files_)},
        seed_(seed) {}

  [[nodiscard]] Numbers facts() const override {
    const auto modes = static_cast<double>(problem_.mode_count());
    const auto points = static_cast<double>(problem_.points);
    const double cells = std::ldexp(modes, problem_.is_one_step() ? 0 : problem_.rank());
    Numbers result{{"rank", static_cast<double>(problem_.rank())},
                   {"modes", modes},
                   {"points", points},
                   {"density", points / cells},
                   {"tolerance", problem_.tolerance}};
    if (main_) {
      result["requested_error"] = main_->requested_error();
    }
    return result;
  }

  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const override {
    if (Refusal refusal = tolerance_refusal(problem_)) {
      return refusal;
    }
    if (Refusal refusal = dynamic_cast<const Variant&>(variant).refusal(problem_, context)) {
      return refusal;
    }
    if (Refusal refusal = mirror_refusal(context.device, problem_.array_bytes())) {
      return refusal;
    }
    return shortage(host_bytes_needed(problem_), "host", available_host_bytes());
  }

  void prepare() override {
    main_ = std::make_shared<Judge>(task_, make_data(scenario_, files_, seed_, Input::main),
                                    sample_seed(0));
    Data elsewhere = make_data(scenario_, files_, seed_, Input::other);
    if (is_small(problem_) || files_.values) {
      second_ = std::make_shared<Judge>(task_, Data{main_->data().geometry, elsewhere.values},
                                        sample_seed(1));
    } else {
      // Multiplying by i changes every value, and needs no new reference.
      second_ = std::make_shared<Judge>(*main_, [](Size) { return std::complex(0.0, 1.0); });
    }
    const auto scaled_noise = [&](double factor) {
      return mixed({second_.get(), second_.get(), 0, factor});
    };
    hard_inputs_ =
        make_hard_inputs({problem_, seed_, *second_, std::move(elsewhere), scaled_noise});
  }

  [[nodiscard]] std::vector<ArraySpec> arrays() const override { return array_specs(problem_); }

  [[nodiscard]] PlanTraits traits(const VariantBase& /*variant*/,
                                  const VariantContext& context) const override {
    PlanTraits traits = resident_traits(context, problem_.array_bytes());
    traits.work = {{traits.on_device ? ceiling::device_copy : ceiling::host_copy,
                    static_cast<double>(problem_.array_bytes())}};
    traits.setup_phase = phase::set_points;
    return traits;
  }

  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                const VariantContext& context,
                                                const ArrayPlaces& places) const override {
    return wrap_plan<PlanWithPoints>(dynamic_cast<const Variant&>(variant).plan(
        problem_, buffers_at(problem_, places), context));
  }

  [[nodiscard]] TrialInput main_input() const override { return input_of(main_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(second_); }
  [[nodiscard]] std::vector<HardInput> hard_inputs() const override { return hard_inputs_; }

  TrialInput fresh_input() override {
    return mixed(fresh_mixture(*main_, *second_, fresh_inputs_++));
  }

  [[nodiscard]] std::filesystem::path save_output(
      HostArrays arrays, const std::filesystem::path& stem) const override {
    std::filesystem::path file = stem.string() + ".npy";
    const Size bytes = problem_.complex_bytes();
    write_npy(file, task_.output_shape, problem_.precision, true,
              [&](Size first, Size count, std::byte* to) {
                std::memcpy(to, arrays.back().data() + first * bytes, count * bytes);
              });
    return file;
  }

 private:
  [[nodiscard]] std::uint64_t sample_seed(int input) const {
    return CounterRandom(seed_, 6).bits(input);
  }

  [[nodiscard]] TrialInput mixed(const Mixture& mixture) const {
    const auto make = [this, mixture] {
      return std::make_shared<Judge>(task_, mixed_data(problem_, mixture), sample_seed(2));
    };
    return {make, mixture};
  }

  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  Files files_;
  Task task_;
  std::uint64_t seed_;
  std::shared_ptr<const Judge> main_;
  std::shared_ptr<const Judge> second_;
  std::vector<HardInput> hard_inputs_;
  Size fresh_inputs_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Scenario scenario, Files files, std::uint64_t seed) {
  return std::make_unique<NufftWorkload>(std::move(scenario), std::move(files), seed);
}

}  // namespace fftarena::nufft
