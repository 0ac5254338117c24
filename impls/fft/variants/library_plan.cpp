#include "impls/fft/variants/library_plan.hpp"

namespace fftarena::fft {
namespace {

class WrappedPlan final : public Plan {
 public:
  WrappedPlan(const Buffers& buffers, const VariantContext& context,
              const adapter::LibraryPlan::Create& create, Numbers phases)
      : buffers_(buffers), plan_(context, create), phases_(std::move(phases)) {}

  void execute() override {
    adapter::check(
        fftarena_fft_execute(plan_.get(), buffers_.input, buffers_.output, plan_.stream()));
  }

  Numbers execute_in_phases() override {
    Numbers times = phases_.empty() ? Numbers{} : plan_.time_phases([&] { execute(); });
    times.insert(phases_.begin(), phases_.end());
    return times;
  }

  [[nodiscard]] Numbers metrics() const override { return plan_.metrics(); }

 private:
  Buffers buffers_;
  adapter::LibraryPlan plan_;
  Numbers phases_;
};

}  // namespace

std::unique_ptr<Plan> wrap_library_plan(const Buffers& buffers, const VariantContext& context,
                                        const adapter::LibraryPlan::Create& create,
                                        Numbers phases) {
  return std::make_unique<WrappedPlan>(buffers, context, create, std::move(phases));
}

std::vector<Setting> chunk_settings() {
  return {{"chunk", "auto", "The usual bytes in a chunk", {"auto"}, 16 * gibibyte},
          {"keep",
           "auto",
           "The most bytes that stay on the device between passes",
           {"auto", "0"},
           1024 * gibibyte}};
}

fftarena_fft_tuning chunk_tuning(const Settings& settings) {
  fftarena_fft_tuning tuning{};
  tuning.struct_size = sizeof(tuning);
  tuning.chunk_bytes = settings.number("chunk", 0);
  tuning.kept_bytes = settings.text("keep") == "0" ? -1 : settings.number("keep", 0);
  return tuning;
}

}  // namespace fftarena::fft
