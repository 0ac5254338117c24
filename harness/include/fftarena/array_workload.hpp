#pragma once

// How a suite describes a problem. The harness owns the arrays, loads and guards them, and takes
// every variant through the same steps. The suite supplies the inputs and the comparison.

#include <functional>
#include <memory>
#include <span>

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/suite.hpp>

namespace fftarena {

/// What a plan does with an array.
enum class Use : std::uint8_t {
  setup,  ///< Any call may read it. `set_up` tells the plan when it has changed.
  input,
  output,
  in_place,
  finish_output,  ///< Only `finish` writes it
};

struct ArraySpec {
  /// For messages.
  std::string name;
  Use use = Use::input;
  /// Both are multiples of 4. The array starts `shift` bytes past a page boundary.
  Size bytes = 0;
  Size shift = 0;
  /// For an input or an output: whether `end_to_end` includes its copy to or from the device.
  bool is_transferred = true;
};

/// Where a variant finds an array. With OpenCL there is only the address, and on the host only the
/// pointer.
struct ArrayPlace {
  std::byte* pointer = nullptr;
  DeviceAddress address = {};
};

/// Both are in the order of `ArrayWorkload::arrays`.
using ArrayPlaces = std::vector<ArrayPlace>;
using HostArrays = std::span<const GuardedBuffer>;

/// Error bounds within which an output passes without a call of `TestVector::judge`. Real and
/// imaginary parts count as separate values.
struct Tolerance {
  std::optional<double> relative_l2 = {};
  /// For the largest error: relative to the answer's largest magnitude, and absolute.
  std::optional<double> relative_max = {};
  std::optional<double> absolute_max = {};
  /// The array is cut into this many equal parts, and each is held to the bounds by itself.
  Size parts = 1;
};

/// One input, and what is known of its answer. `array` is an index into `ArrayWorkload::arrays`.
class TestVector : public Interface {
 public:
  /// Fills an array that the plan reads, and poisons any gaps in it.
  virtual void write(int array, GuardedBuffer& buffer) const = 0;

  /// Identifies the contents of the `Use::setup` arrays. The harness calls `SuitePlan::set_up`
  /// again when it goes on to a vector that returns another pointer.
  [[nodiscard]] virtual const void* setup() const { return nullptr; }

  /// After an execution. It checks the outputs, the gaps, and that the inputs are unchanged. The
  /// harness checks the guards.
  [[nodiscard]] virtual Verdict judge(HostArrays arrays, const VariantBase& variant) const = 0;

  /// Writes the input to files that start with `stem`, and returns them by input name.
  [[nodiscard]] virtual Strings save(const std::filesystem::path& stem) const = 0;

  /// The remaining functions are called only for the two terms of a Mixture. If the vector stores
  /// no answer, the harness uses an output that has passed `judge` in its place.
  [[nodiscard]] virtual bool stores_answer() const { return true; }
  /// Writes the answer to an output array, and poisons any gaps. If `stores_answer` is false, the
  /// buffer already holds an output that has passed.
  virtual void write_answer(int /*array*/, GuardedBuffer& /*buffer*/) const {}
  [[nodiscard]] virtual Tolerance tolerance(int /*array*/, const VariantBase& /*variant*/) const {
    return {};
  }
};

/// An input that is the weighted sum of two others, by `mix_reals`. By linearity, its answer is
/// the same sum of their answers, up to rounding. So the harness can make the input and check the
/// output on the device, and needs no new reference.
struct Mixture {
  /// The two terms have the same setup, and live as long as the workload.
  const TestVector* first = nullptr;
  const TestVector* second = nullptr;
  /// Exact in the working precision.
  double first_weight = 0;
  double second_weight = 0;
};

struct TrialInput {
  /// Makes the vector, and may compute a reference. For a mixture, it is called only if the harness
  /// lacks the memory to mix, or if an output exceeds its Tolerance. So a comparison with a mixture
  /// can pass an output, but only `TestVector::judge` can fail one.
  std::function<std::shared_ptr<const TestVector>()> make;
  std::optional<Mixture> mixture = {};
};

inline TrialInput input_of(std::shared_ptr<const TestVector> vector) {
  return {[held = std::move(vector)] { return held; }};
}

struct HardInput {
  /// A short name, such as "sparse", which a failure's reason quotes.
  std::string family;
  TrialInput input;
  /// Set if some correct algorithms fail it too. A failure is then an observation, not a fault.
  bool is_optional = false;
};

/// A variant's plan, with the calls that a suite has besides `execute`.
class SuitePlan : public PlanBase {
 public:
  /// Called before the first execution, and whenever the `Use::setup` arrays have changed. The
  /// input arrays may not be filled yet.
  virtual void set_up(const TestVector& /*vector*/) {}
  /// Called after an execution, to write the `Use::finish_output` arrays. It must not change the
  /// execution's own outputs.
  virtual void finish() {}
  /// Only if `PlanTraits::is_movable`: gives the plan other arrays for the next executions.
  virtual void move_to(const ArrayPlaces& /*places*/) {}
};

/// Passes the calls of PlanBase on to a variant's own plan.
template <class Plan>
class WrappedPlan : public SuitePlan {
 public:
  explicit WrappedPlan(std::unique_ptr<Plan> plan) : plan_(std::move(plan)) {}

  void execute() override { plan_->execute(); }
  Numbers execute_in_phases() override { return plan_->execute_in_phases(); }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }
  [[nodiscard]] std::optional<bool> cache_hit() const override { return plan_->cache_hit(); }

  [[nodiscard]] Plan& inner() const { return *plan_; }

 private:
  std::unique_ptr<Plan> plan_;
};

/// Null if the variant gave no plan.
template <class Wrapper, class Plan>
std::unique_ptr<SuitePlan> wrap_plan(std::unique_ptr<Plan> plan) {
  return plan ? std::make_unique<Wrapper>(std::move(plan)) : nullptr;
}

/// Where a variant wants a problem's arrays, and which optional calls its plan has.
struct PlanTraits : CandidateTraits {
  Residence residence = Residence::host;
  /// Whether the plan must also work on other arrays than those that it was made with.
  bool is_movable = false;
  /// The names under which `set_up` and `finish` are timed. Empty where the suite has no such call.
  std::string setup_phase = {};
  std::string finish_phase = {};
};

/// The usual traits: the arrays, `bytes` in all, are on the variant's device, or else on the host.
inline PlanTraits resident_traits(const VariantContext& context, Size bytes) {
  const bool on_device = context.device != nullptr;
  return {{.on_device = on_device,
           .host_bytes = on_device ? 0 : bytes,
           .device_bytes = on_device ? bytes : 0},
          on_device ? Residence::device : Residence::host};
}

/// Everything here is called after `prepare`.
class ArrayWorkload : public Workload {
 public:
  [[nodiscard]] virtual std::vector<ArraySpec> arrays() const = 0;

  /// With `Residence::device` but not `on_device`, the time of `execute` includes the transfers.
  [[nodiscard]] virtual PlanTraits traits(const VariantBase& variant,
                                          const VariantContext& context) const = 0;
  /// Null if the variant gave none. Planning may overwrite the arrays.
  [[nodiscard]] virtual std::unique_ptr<SuitePlan> plan(const VariantBase& variant,
                                                        const VariantContext& context,
                                                        const ArrayPlaces& places) const = 0;

  /// The main input is the user's, if there is one. Its error and its output are recorded.
  [[nodiscard]] virtual TrialInput main_input() const = 0;
  [[nodiscard]] virtual TrialInput second_input() const = 0;
  [[nodiscard]] virtual std::vector<HardInput> hard_inputs() const = 0;
  /// Each call gives data that no plan has seen, with the main input's setup. The result is valid
  /// until the next call.
  virtual TrialInput fresh_input() = 0;

  /// Checks the outputs of `finish` against those of the execution, and returns what is wrong.
  [[nodiscard]] virtual std::optional<std::string> finish_fault(HostArrays /*arrays*/) const {
    return std::nullopt;
  }

  /// After the main input: writes the output to `stem` plus an extension, and returns the file.
  [[nodiscard]] virtual std::filesystem::path save_output(
      HostArrays arrays, const std::filesystem::path& stem) const = 0;
  /// Likewise, in a timed run: writes files for the suite's figures, and returns them by name.
  virtual Strings save_artifacts(const SuitePlan& /*plan*/, const std::filesystem::path& /*stem*/) {
    return {};
  }

  /// A probe is an input outside the problem's contract, for which no output is wrong. `probe` is
  /// its name, or empty if there is none, and `observe` describes what the variant did with it.
  [[nodiscard]] virtual std::string probe() const { return {}; }
  [[nodiscard]] virtual TrialInput probe_input() const { return {}; }
  [[nodiscard]] virtual Observation observe(HostArrays /*arrays*/) const { return {}; }

 private:
  /// The harness binds variants to its arrays itself.
  std::unique_ptr<Candidate> bind(const VariantBase& /*variant*/,
                                  const VariantContext& /*context*/) final {
    return nullptr;
  }
};

/// The `number`th of a series of mixtures of two vectors. The weights' magnitudes are from 1/4 to
/// 1/2, so the values stay within those of the vectors.
Mixture fresh_mixture(const TestVector& first, const TestVector& second, Size number);

}  // namespace fftarena
