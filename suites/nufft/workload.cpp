#include "suites/nufft/workload.hpp"

#include <cmath>
#include <cstring>
#include <deque>
#include <map>

#include <fftarena/phases.hpp>
#include <fftarena/random.hpp>

#include "suites/nufft/arrays.hpp"
#include "suites/nufft/judge.hpp"

namespace fftarena::nufft {
namespace {

/// For the main input and the other.
using Judges = std::deque<Judge>;

/// A variant's plan as the harness sees it, with `set_points` as one more phase.
class TimedPlan final : public PlanBase {
 public:
  TimedPlan(std::unique_ptr<Plan> plan, Device* device) : plan_(std::move(plan)), device_(device) {}

  void set_points() {
    const TraceRange range(phase::set_points);
    plan_->set_points();
  }

  void execute() override { plan_->execute(); }

  Numbers execute_in_phases() override {
    // By the host's clock, since it may wait for the device, allocate or plan.
    const double seconds = wall_seconds(device_, [&] { set_points(); });
    Numbers phases = plan_->execute_in_phases();
    phases[phase::set_points] = seconds;
    return phases;
  }

  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }
  [[nodiscard]] std::optional<bool> cache_hit() const override { return plan_->cache_hit(); }

 private:
  std::unique_ptr<Plan> plan_;
  Device* device_;
};

class NufftCandidate final : public Candidate {
 public:
  NufftCandidate(const Problem& problem, const Shape& output_shape, const Judges& judges,
                 const Variant& variant, const VariantContext& context, Arrays& arrays)
      : problem_(problem),
        output_shape_(output_shape),
        judges_(judges),
        variant_(variant),
        context_(context),
        arrays_(arrays) {}

  [[nodiscard]] CandidateTraits traits() const override {
    const bool on_device = context_.device != nullptr;
    const Size bytes = problem_.array_bytes();
    return {.on_device = on_device,
            .host_bytes = on_device ? 0 : bytes,
            .device_bytes = on_device ? bytes : 0,
            .work = {{on_device ? ceiling::device_copy : ceiling::host_copy,
                      static_cast<double>(bytes)}}};
  }

  std::unique_ptr<PlanBase> plan() override {
    arrays_.forget();
    points_set_for_.reset();
    auto inner = variant_.plan(problem_, arrays_.pointers(), context_);
    auto timed = inner ? std::make_unique<TimedPlan>(std::move(inner), context_.device) : nullptr;
    plan_ = timed.get();
    return timed;
  }

  void load(Input input) override {
    arrays_.load_points(data(input));
    arrays_.load_values(data(Input::main));
    loaded_ = input;
    points_set_for_.reset();
  }

  void restore(Span /*span*/) override {
    arrays_.restore(data(Input::main));
    loaded_ = Input::main;
    set_points();
  }

  void enter(Span span) override {
    set_points();
    if (loaded_ == Input::other) {
      // Its own values come only after the points are set and have been used. So work on the values
      // that is done too early, or left over from an execution, shows as a wrong answer.
      plan_->execute();
      arrays_.load_values(data(Input::other));
    }
    if (span == Span::end_to_end) {
      arrays_.upload_values();
    }
  }

  void leave(Span span) override {
    if (span == Span::end_to_end) {
      arrays_.download_output();
    }
  }

  void fetch() override {
    arrays_.fetch();
    arrays_.forget();
  }

  std::filesystem::path save_output(const std::filesystem::path& stem) override {
    std::filesystem::path file = stem.string() + ".npy";
    const Size bytes = problem_.complex_bytes();
    write_npy(file, output_shape_, problem_.precision, true,
              [&](Size first, Size count, std::byte* to) {
                std::memcpy(to, arrays_.output().data() + first * bytes, count * bytes);
              });
    return file;
  }

  Verdict judge(Input input) override {
    Verdict verdict =
        judge_of(input).judge(arrays_.output(), variant_.folds_in_working_precision());
    if (!verdict.fault) {
      verdict.fault = arrays_.changed_input(data(input));
    }
    verdict.add_stray_write(arrays_.stray_write());
    return verdict;
  }

 private:
  [[nodiscard]] const Judge& judge_of(Input input) const {
    return judges_.at(static_cast<std::size_t>(input));
  }
  [[nodiscard]] const Data& data(Input input) const { return judge_of(input).data(); }

  void set_points() {
    if (points_set_for_ != loaded_) {
      plan_->set_points();
      points_set_for_ = loaded_;
    }
  }

  const Problem& problem_;
  const Shape& output_shape_;
  const Judges& judges_;
  const Variant& variant_;
  const VariantContext& context_;
  Arrays& arrays_;
  /// The harness owns it.
  TimedPlan* plan_ = nullptr;
  Input loaded_ = Input::main;
  std::optional<Input> points_set_for_;
};

class NufftWorkload final : public Workload {
 public:
  NufftWorkload(Scenario scenario, Files files, std::uint64_t seed)
      : scenario_(std::move(scenario)),
        files_(std::move(files)),
        output_shape_(output_shape(problem_, files_)),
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
    if (!judges_.empty()) {
      result["requested_error"] = judges_.front().requested_error();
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
    for (const Input input : {Input::main, Input::other}) {
      judges_.emplace_back(problem_, output_shape_, make_data(scenario_, files_, seed_, input),
                           CounterRandom(seed_, 6).bits(judges_.size()));
    }
  }

  std::unique_ptr<Candidate> bind(const VariantBase& variant,
                                  const VariantContext& context) override {
    Arrays& arrays = arrays_.try_emplace(context.device, problem_, context.device).first->second;
    return std::make_unique<NufftCandidate>(problem_, output_shape_, judges_,
                                            dynamic_cast<const Variant&>(variant), context, arrays);
  }

 private:
  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  Files files_;
  Shape output_shape_;
  std::uint64_t seed_;
  Judges judges_;
  /// By device; the host's are under null.
  std::map<Device*, Arrays> arrays_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Scenario scenario, Files files, std::uint64_t seed) {
  return std::make_unique<NufftWorkload>(std::move(scenario), std::move(files), seed);
}

}  // namespace fftarena::nufft
