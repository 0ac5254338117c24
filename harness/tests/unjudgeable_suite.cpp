// A suite whose referee cannot make the reference for a fresh input. Case `direct` needs it before
// the execution. Case `mixed` needs it afterwards, since its stored answer is not the output.

#include <cstring>

#include <fftarena/array_workload.hpp>
#include <fftarena/module.hpp>

namespace fftarena {
namespace {

class IdleVariant final : public VariantBase {
 public:
  [[nodiscard]] std::string suite() const override { return "unjudgeable"; }
  [[nodiscard]] VariantInfo info() const override { return {"idle"}; }
};

class IdlePlan final : public SuitePlan {
 public:
  void execute() override {}
};

class LenientVector final : public TestVector {
 public:
  void write(int /*array*/, GuardedBuffer& /*buffer*/) const override {}
  void write_answer(int /*array*/, GuardedBuffer& buffer) const override {
    std::memset(buffer.data(), 0, buffer.bytes());
  }
  [[nodiscard]] Verdict judge(HostArrays /*arrays*/,
                              const VariantBase& /*variant*/) const override {
    return {{.method = "exact"}, {}};
  }
  [[nodiscard]] Strings save(const std::filesystem::path& /*stem*/) const override { return {}; }
};

class UnjudgeableWorkload final : public ArrayWorkload {
 public:
  explicit UnjudgeableWorkload(bool mixes) : mixes_(mixes) {}

  [[nodiscard]] Numbers facts() const override { return {}; }
  [[nodiscard]] Refusal refusal(const VariantBase& /*variant*/,
                                const VariantContext& /*context*/) const override {
    return {};
  }
  void prepare() override {}
  [[nodiscard]] std::vector<ArraySpec> arrays() const override {
    return {{"output", Use::output, 64}};
  }
  [[nodiscard]] PlanTraits traits(const VariantBase& /*variant*/,
                                  const VariantContext& /*context*/) const override {
    return {};
  }
  [[nodiscard]] std::unique_ptr<SuitePlan> plan(const VariantBase& /*variant*/,
                                                const VariantContext& /*context*/,
                                                const ArrayPlaces& /*places*/) const override {
    return std::make_unique<IdlePlan>();
  }
  [[nodiscard]] TrialInput main_input() const override { return input_of(vector_); }
  [[nodiscard]] TrialInput second_input() const override { return input_of(vector_); }
  [[nodiscard]] std::vector<HardInput> hard_inputs() const override { return {}; }
  TrialInput fresh_input() override {
    return {[]() -> std::shared_ptr<const TestVector> { throw std::runtime_error("no answer"); },
            mixes_ ? std::optional(Mixture{vector_.get(), vector_.get(), 1, 1}) : std::nullopt};
  }
  [[nodiscard]] std::filesystem::path save_output(
      HostArrays /*arrays*/, const std::filesystem::path& stem) const override {
    return stem;
  }

 private:
  bool mixes_;
  std::shared_ptr<const TestVector> vector_ = std::make_shared<LenientVector>();
};

class UnjudgeableSuite final : public Suite {
 public:
  [[nodiscard]] SuiteInfo info() const override {
    return {.name = "unjudgeable", .description = "No reference for a fresh input"};
  }
  [[nodiscard]] Strings libraries() const override { return {}; }
  [[nodiscard]] std::vector<PresetEntry> preset(const std::string& /*name*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Case> resolve(const std::string& text,
                                          const std::vector<Precision>& /*precisions*/,
                                          const SuiteContext& /*context*/) const override {
    return {{text, Precision::f32, 0}};
  }
  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision /*precision*/,
                                                   const SuiteContext& /*context*/) const override {
    return std::make_unique<UnjudgeableWorkload>(key == "mixed");
  }
};

}  // namespace
}  // namespace fftarena

FFTARENA_MODULE(registry) {
  registry.add_suite(std::make_shared<fftarena::UnjudgeableSuite>());
  registry.add(std::make_shared<fftarena::IdleVariant>());
}
