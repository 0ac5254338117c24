#include "suites/lattice/workload.hpp"

#include <cstring>
#include <deque>
#include <map>

#include <fftarena/phases.hpp>

#include "suites/lattice/judge.hpp"
#include "suites/lattice/pictures.hpp"
#include "suites/lattice/waves.hpp"

namespace fftarena::lattice {
namespace {

/// What the candidates of a problem share.
struct Shared {
  Problem problem;
  bool saves_all;
  /// For the main input and the other.
  std::deque<Judge> judges = {};
  /// They are of the reference, so they are drawn once.
  Strings pictures = {};

  [[nodiscard]] const Judge& judge(Input input) const {
    return judges.at(static_cast<std::size_t>(input));
  }
};

/// A variant's plan as the harness sees it: with the cell and finishing as phases, and with metrics
/// that are always the main input's.
class TimedPlan final : public PlanBase {
 public:
  TimedPlan(std::unique_ptr<Plan> plan, const Shared& shared, Device* device, Numbers& metrics)
      : plan_(std::move(plan)), shared_(shared), device_(device), metrics_(metrics) {}

  void use_cell(Input input) {
    if (cell_ != input) {
      const TraceRange range(phase::cell);
      plan_->set_cell(shared_.judge(input).data().cell);
      cell_ = input;
    }
  }

  void finish() {
    const TraceRange range(phase::finish);
    plan_->finish();
  }

  [[nodiscard]] std::vector<double> residuals() const { return plan_->residuals(); }

  void execute() override { plan_->execute(); }

  Numbers execute_in_phases() override {
    cell_.reset();
    const double cell_seconds = wall_seconds(device_, [&] { use_cell(Input::main); });
    Numbers phases = plan_->execute_in_phases();
    if (phases.empty()) {
      plan_->execute();
    }
    phases[phase::cell] = cell_seconds;
    phases[phase::finish] = wall_seconds(device_, [&] { finish(); });
    return phases;
  }

  [[nodiscard]] Numbers metrics() const override {
    for (const auto& [name, value] : cell_ == Input::main ? plan_->metrics() : Numbers()) {
      metrics_[name] = value;
    }
    return metrics_;
  }

  [[nodiscard]] std::optional<bool> cache_hit() const override { return plan_->cache_hit(); }

 private:
  std::unique_ptr<Plan> plan_;
  const Shared& shared_;
  Device* device_;
  Numbers& metrics_;
  std::optional<Input> cell_;
};

class LatticeCandidate final : public Candidate {
 public:
  LatticeCandidate(Shared& shared, const Variant& variant, const VariantContext& context,
                   Arrays& arrays)
      : shared_(shared),
        variant_(variant),
        context_(context),
        arrays_(arrays),
        metrics_(shared.judge(Input::main).facts()) {}

  [[nodiscard]] CandidateTraits traits() const override {
    const Problem& problem = shared_.problem;
    const bool on_device = context_.device != nullptr;
    // No grating can be summed until all waves are read. The field's bytes hide behind its sums.
    return {.on_device = on_device,
            .host_bytes = on_device ? 0 : problem.array_bytes(),
            .device_bytes = on_device ? problem.array_bytes() : 0,
            .work = {{on_device ? ceiling::device_copy : ceiling::host_copy,
                      static_cast<double>(12 * problem.coarse_bytes())},
                     {multiply_add_ceiling(problem.precision),
                      static_cast<double>(problem.fine_count() * (problem.harmonics() - 1))}}};
  }

  std::unique_ptr<PlanBase> plan() override {
    arrays_.forget();
    auto inner = variant_.plan(shared_.problem, arrays_.pointers(), context_);
    auto timed =
        inner ? std::make_unique<TimedPlan>(std::move(inner), shared_, context_.device, metrics_)
              : nullptr;
    plan_ = timed.get();
    return timed;
  }

  void load(Input input) override {
    judged_ = input;
    if (input == Input::main) {
      arrays_.load(shared_.judge(input).data());
    }
  }

  void restore(Span /*span*/) override {
    judged_.reset();
    arrays_.restore(shared_.judge(Input::main).data());
    plan_->use_cell(Input::main);
  }

  void enter(Span span) override {
    if (judged_) {
      plan_->use_cell(*judged_);
    }
    if (judged_ == Input::other) {
      // Its waves come after its cell, so that work done too early shows as a wrong answer.
      arrays_.load(shared_.judge(Input::other).data());
    }
    if (span == Span::end_to_end) {
      arrays_.upload_waves();
    }
  }

  void leave(Span span) override {
    if (span == Span::end_to_end) {
      arrays_.download_field();
    }
    if (judged_ == Input::other) {
      // And work that is left to finishing shows as a change.
      before_finishing_ = arrays_.fingerprint();
    }
    if (judged_) {
      plan_->finish();
    }
  }

  void fetch() override {
    arrays_.fetch();
    arrays_.forget();
  }

  std::filesystem::path save_output(const std::filesystem::path& stem) override {
    for (int name = Arrays::phases; shared_.saves_all && name <= Arrays::mask; ++name) {
      if (const auto which = static_cast<Arrays::Name>(name); which != Arrays::field) {
        arrays_.save(which, stem.string() + "-" + Arrays::label(which) + ".npy");
      }
    }
    std::filesystem::path file = stem.string() + ".npy";
    arrays_.save(Arrays::field, file);
    return file;
  }

  Strings save_artifacts(const std::filesystem::path& stem) override {
    if (!context_.timed) {
      return {};
    }
    std::filesystem::create_directories(stem.parent_path());
    if (shared_.pictures.empty()) {
      shared_.pictures = save_pictures(shared_.problem, shared_.judge(Input::main), stem);
    }
    Strings files = shared_.pictures;
    if (const auto residuals = plan_->residuals(); !residuals.empty()) {
      write_npy(files["residuals"] = stem.string() + "-residuals.npy", {std::ssize(residuals)},
                Precision::f64, false, [&](Size first, Size count, std::byte* to) {
                  std::memcpy(to, residuals.data() + first, count * sizeof(double));
                });
    }
    return files;
  }

  Verdict judge(Input input) override {
    Numbers figures;
    Verdict verdict = shared_.judge(input).judge(arrays_, figures);
    if (input == Input::main) {
      metrics_.merge(figures);
    } else if (!verdict.fault && arrays_.fingerprint() != before_finishing_) {
      verdict.fault = "finishing changed the phases or the field";
    }
    return verdict;
  }

 private:
  Shared& shared_;
  const Variant& variant_;
  const VariantContext& context_;
  Arrays& arrays_;
  Numbers metrics_;
  /// The harness owns it.
  TimedPlan* plan_ = nullptr;
  /// Empty while it is timed.
  std::optional<Input> judged_;
  std::uint64_t before_finishing_ = 0;
};

class LatticeWorkload final : public Workload {
 public:
  LatticeWorkload(const Scenario& scenario, Files files, const SuiteContext& context)
      : scenario_(scenario),
        files_(std::move(files)),
        seed_(context.seed),
        shared_{scenario.problem, context.options.text("outputs") == "all"} {}

  [[nodiscard]] Numbers facts() const override {
    const Problem& problem = shared_.problem;
    return {{"nodes", static_cast<double>(problem.coarse_count())},
            {"fine_nodes", static_cast<double>(problem.fine_count())},
            {"harmonics", problem.harmonics()},
            {"iso", problem.iso}};
  }

  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const override {
    const Problem& problem = shared_.problem;
    if (Refusal refusal = shortage(host_bytes_needed(problem), "host", available_host_bytes())) {
      return refusal;
    }
    if (!periods_) {
      periods_ = most_periods(scenario_, files_);
    }
    if (Refusal refusal = precision_refusal(problem, *periods_)) {
      return refusal;
    }
    if (Refusal refusal = mirror_refusal(context.device, problem.array_bytes())) {
      return refusal;
    }
    return dynamic_cast<const Variant&>(variant).refusal(problem, context);
  }

  void prepare() override {
    for (const Input input : {Input::main, Input::other}) {
      shared_.judges.emplace_back(shared_.problem, make_data(scenario_, files_, seed_, input));
    }
  }

  std::unique_ptr<Candidate> bind(const VariantBase& variant,
                                  const VariantContext& context) override {
    Arrays& arrays =
        arrays_.try_emplace(context.device, shared_.problem, context.device).first->second;
    return std::make_unique<LatticeCandidate>(shared_, dynamic_cast<const Variant&>(variant),
                                              context, arrays);
  }

 private:
  Scenario scenario_;
  Files files_;
  std::uint64_t seed_;
  Shared shared_;
  /// Finding it may read a whole file.
  mutable std::optional<double> periods_;
  /// By device; the host's are under null.
  std::map<Device*, Arrays> arrays_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(const Scenario& scenario, Files files,
                                        const SuiteContext& context) {
  return std::make_unique<LatticeWorkload>(scenario, std::move(files), context);
}

}  // namespace fftarena::lattice
