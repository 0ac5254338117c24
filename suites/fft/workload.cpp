#include "suites/fft/workload.hpp"

#include <algorithm>

#include "suites/fft/hard_inputs.hpp"
#include "suites/fft/magnitudes.hpp"
#include "suites/fft/work_model.hpp"

namespace fftarena::fft {
namespace {

/// An input on which nothing is judged.
class SkewedInput final : public TestVector {
 public:
  explicit SkewedInput(const Source& source) : source_(source.skewed()) {}

  void write(int /*array*/, GuardedBuffer& buffer) const override { source_.write_to(buffer); }
  [[nodiscard]] Verdict judge(HostArrays /*arrays*/,
                              const VariantBase& /*variant*/) const override {
    throw std::logic_error("no output is right or wrong on a probe");
  }
  [[nodiscard]] Strings save(const std::filesystem::path& /*stem*/) const override { return {}; }

 private:
  Source source_;
};

ArrayPlace first_element(ArrayPlace array, const Side& side) {
  const Size bytes = side.byte_offset({});
  array.pointer += array.pointer != nullptr ? bytes : 0;
  array.address.offset += array.address.handle != nullptr ? bytes : 0;
  return array;
}

class FftWorkload final : public ArrayWorkload {
 public:
  FftWorkload(Scenario scenario, Method method, std::uint64_t seed, std::optional<NpyArray> array)
      : scenario_(std::move(scenario)), method_(method), seed_(seed), array_(std::move(array)) {}

  [[nodiscard]] Numbers facts() const override {
    return {{"rank", static_cast<double>(problem_.axes.size())},
            {"points", static_cast<double>(problem_.points())},
            {"members", static_cast<double>(problem_.members())},
            {"largest_prime", static_cast<double>(problem_.largest_prime_factor())},
            {"flops", nominal_flops(problem_)}};
  }

  [[nodiscard]] Refusal refusal(const VariantBase& base,
                                const VariantContext& context) const override {
    const auto& variant = dynamic_cast<const Variant&>(base);
    if (Refusal refusal = variant.capabilities().refusal(problem_)) {
      return refusal;
    }
    if (Refusal refusal = range_refusal(problem_)) {
      return refusal;
    }
    if (Refusal refusal = variant.refusal(problem_, context)) {
      return refusal;
    }
    if (problem_.is_broadcast() && variant.destroys_input(problem_)) {
      return "it overwrites its input, which a stride of 0 does not allow";
    }
    const Residence residence = variant.residence(context);
    if (residence != Residence::host && context.device == nullptr) {
      throw std::logic_error("it asks for pinned or device memory, but names no device");
    }
    if (residence == Residence::device) {
      const Size needed = problem_.array_bytes();
      if (Refusal refusal =
              shortage(needed, "device", problem_.memory.value_or(needed), "allowed")) {
        return refusal;
      }
      if (Refusal refusal = shortage(needed, "device", context.device->free_bytes())) {
        return refusal;
      }
    }
    return shortage(host_bytes_needed(problem_, method_), "host", available_host_bytes());
  }

  [[nodiscard]] Refusal size_refusal(const VariantBase& base,
                                     const VariantContext& /*context*/) const override {
    const auto& variant = dynamic_cast<const Variant&>(base);
    return variant.capabilities().refusal(problem_) ? std::nullopt : variant.size_refusal(problem_);
  }

  /// Its spelling has no stride, interleaving or key, and its batch has one axis at most.
  [[nodiscard]] bool is_plain() const override {
    return problem_.batch.size() <= 1 &&
           to_string(problem_).find_first_of(":v,") == std::string::npos;
  }

  void prepare() override {
    judging_ = std::make_unique<Judging>(scenario_, method_);
    const CounterRandom probes(seed_, 2);
    main_ = std::make_shared<Judge>(
        *judging_, array_ ? Source(scenario_, *array_) : Source(problem_, CounterRandom(seed_, 0)),
        probes.bits(0));
    second_ = std::make_shared<Judge>(*judging_, Source(problem_, CounterRandom(seed_, 1)),
                                      probes.bits(1));
    hard_inputs_ = make_hard_inputs(*judging_, seed_, [&](double factor) {
      return mixed({second_.get(), second_.get(), 0, factor});
    });
  }

  [[nodiscard]] std::vector<ArraySpec> arrays() const override { return array_specs(problem_); }

  [[nodiscard]] PlanTraits traits(const VariantBase& variant,
                                  const VariantContext& context) const override {
    const Residence residence = dynamic_cast<const Variant&>(variant).residence(context);
    // Out of core, `execute` too starts and ends in host memory.
    const bool on_device = residence == Residence::device && !problem_.memory;
    return {{.on_device = on_device,
             .destroys_input = destroys_input(problem_, variant),
             .host_bytes = on_device ? 0 : problem_.array_bytes(),
             .device_bytes = residence == Residence::device ? problem_.array_bytes() : 0,
             .device_budget = problem_.memory,
             .work = least_work(problem_, residence, context.device != nullptr)},
            residence};
  }

  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                const VariantContext& context,
                                                const ArrayPlaces& places) const override {
    const ArrayPlace input = first_element(places.front(), judging_->input);
    const ArrayPlace output = first_element(places.back(), judging_->output);
    const Buffers buffers{input.pointer, output.pointer, input.address, output.address};
    return wrap_plan<WrappedPlan<Plan>>(
        dynamic_cast<const Variant&>(variant).plan(problem_, buffers, context));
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
    judging_->output_file.save(judging_->output, arrays.back().data(), file);
    return file;
  }

  [[nodiscard]] std::string probe() const override {
    return problem_.is_complex_to_real() ? "non_hermitian_input" : "";
  }
  [[nodiscard]] TrialInput probe_input() const override {
    return input_of(std::make_shared<SkewedInput>(second_->source()));
  }
  [[nodiscard]] Observation observe(HostArrays arrays) const override {
    return second_->observe_skewed(arrays.back());
  }

 private:
  [[nodiscard]] TrialInput mixed(const Mixture& mixture) const {
    const auto make = [this, mixture] {
      const auto source = [](const TestVector* term) -> const Source& {
        return dynamic_cast<const Judge&>(*term).source();
      };
      return std::make_shared<Judge>(
          *judging_,
          Source::mixture(problem_, source(mixture.first), mixture.first_weight,
                          source(mixture.second), mixture.second_weight),
          CounterRandom(seed_, 2).bits(2));
    };
    return {make, mixture};
  }

  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  Method method_;
  std::uint64_t seed_;
  std::optional<NpyArray> array_;
  std::unique_ptr<Judging> judging_;
  std::shared_ptr<const Judge> main_;
  std::shared_ptr<const Judge> second_;
  std::vector<HardInput> hard_inputs_;
  Size fresh_inputs_ = 0;
};

}  // namespace

Size host_bytes_needed(const Problem& problem, Method method) {
  const Size shift = problem.offset * problem.complex_bytes();
  // The reference of a DCT or DST keeps a padded line, and two factors for each of its elements.
  const Size lines = problem.is_real_to_real() ? 4 * std::ranges::max(problem.lengths()) * 32 : 0;
  return problem.array_bytes() + lines + 2 * (shift + reference_bytes(problem, method));
}

std::unique_ptr<Workload> make_workload(Scenario scenario, Method method, std::uint64_t seed,
                                        std::optional<NpyArray> array) {
  return std::make_unique<FftWorkload>(std::move(scenario), method, seed, std::move(array));
}

}  // namespace fftarena::fft
