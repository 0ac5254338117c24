#include "suites/fk20/workload.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>
#include <fftarena/fk20/variant.hpp>
#include <fftarena/fk20/work.hpp>
#include <fftarena/mirrored_buffer.hpp>
#include <fftarena/phases.hpp>

#include "suites/fk20/judge.hpp"

namespace fftarena::fk20 {
namespace {

using Part = MirroredBuffer::Part;

/// An input and an output between guards, which variants take turns to use.
class Arrays {
 public:
  Arrays(const Problem& problem, Device* device)
      : input(problem.input_bytes(), poison_pattern(Precision::exact, 0), device),
        output(problem.output_bytes(), poison_pattern(Precision::exact, 1), device),
        device_(device) {}

  void load(const Judge& judge) {
    wait_for(device_);
    parallel_copy(input.host().data(), reinterpret_cast<const std::byte*>(judge.input().data()),
                  input.host().bytes());
    input.host().poison_guards();
    output.host().poison_guards();
    output.host().poison(0, output.host().bytes());
    delay_input(device_);
    input.upload(Part::with_guards);
    output.upload(Part::with_guards);
    held = &judge;
  }

  void fetch() {
    input.download(Part::with_guards);
    output.download(Part::with_guards);
    wait_for(device_);
    held = nullptr;
  }

  [[nodiscard]] Verdict verdict_of(Judge& judge) const {
    Verdict verdict = judge.judge(output.host());
    const auto& expected = judge.input();
    const auto* found = reinterpret_cast<const std::uint8_t*>(input.host().data());
    if (!verdict.fault && std::memcmp(expected.data(), found, expected.size()) != 0) {
      verdict.fault =
          fmt::format("it changed byte {} of the input",
                      std::mismatch(expected.begin(), expected.end(), found).second - found);
    }
    const auto stray = output.host().stray_write("output");
    verdict.add_stray_write(stray ? stray : input.host().stray_write("input"));
    return verdict;
  }

  MirroredBuffer input;
  MirroredBuffer output;
  /// Whose input they are known to hold.
  const Judge* held = nullptr;

 private:
  Device* device_;
};

/// A variant's plan as the harness sees it: on the buffers that were loaded last.
class BoundPlan final : public PlanBase {
 public:
  BoundPlan(std::unique_ptr<Plan> plan, const Buffers& buffers)
      : plan_(std::move(plan)), buffers_(buffers) {}

  void execute() override { plan_->execute(buffers_); }
  Numbers execute_in_phases() override { return plan_->execute_in_phases(buffers_); }
  [[nodiscard]] Numbers metrics() const override { return plan_->metrics(); }

 private:
  std::unique_ptr<Plan> plan_;
  const Buffers& buffers_;
};

class Fk20Candidate final : public Candidate {
 public:
  Fk20Candidate(const Scenario& scenario, const Variant& variant, const VariantContext& context,
                std::deque<Judge>& judges, std::deque<Arrays>& arrays)
      : scenario_(scenario),
        problem_(scenario.problem),
        variant_(variant),
        context_(context),
        judges_(judges),
        arrays_(arrays) {}

  [[nodiscard]] CandidateTraits traits() const override {
    const bool on_device = context_.device != nullptr;
    const Size bytes = problem_.input_bytes() + problem_.output_bytes();
    return {.on_device = on_device,
            .host_bytes = on_device ? 0 : bytes,
            .device_bytes = on_device ? bytes : 0,
            .work = {{product_ceiling, work::least_products(problem_)}}};
  }

  std::unique_ptr<PlanBase> plan() override {
    auto inner = variant_.plan(problem_, scenario_.setup->for_variants, context_);
    auto bound = inner ? std::make_unique<BoundPlan>(std::move(inner), buffers_) : nullptr;
    plan_ = bound.get();
    was_timed_ = false;
    return bound;
  }

  // The other input goes where the plan has just worked on the main one: first in new buffers, and
  // after timing in those that were timed. So a plan is wrong if it keeps an address, or takes an
  // address that it has seen for data that it has seen.
  void load(Input input) override {
    is_moving_ = input == Input::other && !was_timed_;
    use(arrays_[is_moving_ ? 1 : 0]).load(judge_of(is_moving_ ? Input::main : input));
  }

  void restore(Span /*span*/) override {
    was_timed_ = true;
    if (use(arrays_[0]).held != &judge_of(Input::main)) {
      current_->load(judge_of(Input::main));
    }
  }

  void enter(Span span) override {
    if (std::exchange(is_moving_, false)) {
      plan_->execute();
      current_->load(judge_of(Input::other));
    }
    if (span == Span::end_to_end) {
      current_->input.upload(Part::array);
    }
  }

  void leave(Span span) override {
    if (span == Span::end_to_end) {
      current_->output.download(Part::array);
    }
  }

  void fetch() override { current_->fetch(); }
  Verdict judge(Input input) override { return current_->verdict_of(judge_of(input)); }

  std::filesystem::path save_output(const std::filesystem::path& stem) override {
    const GuardedBuffer& output = current_->output.host();
    const bool is_insecure = scenario_.setup->secret.has_value();
    const bool is_raw = problem_.operation == Operation::blobs;
    std::filesystem::path file =
        stem.string() + (is_insecure ? ".insecure" : "") + (is_raw ? ".bin" : ".npy");
    if (is_raw) {
      write_raw_bytes(file, std::span(output.data(), output.bytes()));
    } else {
      const auto points = compressed_points(problem_, output);
      write_npy_bytes(file, {problem_.rows, problem_.length, compressed_bytes},
                      std::as_bytes(std::span(points)));
    }
    return file;
  }

 private:
  Judge& judge_of(Input input) { return judges_.at(static_cast<std::size_t>(input)); }

  Arrays& use(Arrays& arrays) {
    current_ = &arrays;
    buffers_ = {current_->input.pointer(), current_->output.pointer()};
    return *current_;
  }

  const Scenario& scenario_;
  const Problem& problem_;
  const Variant& variant_;
  const VariantContext& context_;
  std::deque<Judge>& judges_;
  std::deque<Arrays>& arrays_;
  Arrays* current_ = nullptr;
  Buffers buffers_;
  /// The harness owns it.
  PlanBase* plan_ = nullptr;
  bool was_timed_ = false;
  bool is_moving_ = false;
};

class Fk20Workload final : public Workload {
 public:
  Fk20Workload(Scenario scenario, std::uint64_t seed)
      : scenario_(std::move(scenario)), seed_(seed) {}

  [[nodiscard]] Numbers facts() const override {
    Numbers result{{"length", static_cast<double>(problem_.length)},
                   {"rows", static_cast<double>(problem_.rows)},
                   {"products", work::least_products(problem_)}};
    if (problem_.operation != Operation::stage) {
      result["insecure_setup"] = !scenario_.setup || scenario_.setup->secret ? 1 : 0;
    }
    return result;
  }

  [[nodiscard]] Refusal refusal(const VariantBase& variant,
                                const VariantContext& context) const override {
    if (Refusal refusal = dynamic_cast<const Variant&>(variant).refusal(problem_, context)) {
      return refusal;
    }
    if (Refusal refusal = mirror_refusal(context.device,
                                         2 * (problem_.input_bytes() + problem_.output_bytes()))) {
      return refusal;
    }
    return shortage(host_bytes_needed(problem_), "host", available_host_bytes());
  }

  void prepare() override {
    if (!scenario_.setup) {
      scenario_.setup = problem_.operation == Operation::stage ? std::make_shared<KnownSetup>()
                                                               : insecure_setup(problem_);
    }
    for (const Input input : {Input::main, Input::other}) {
      judges_.emplace_back(scenario_, seed_, input);
    }
  }

  std::unique_ptr<Candidate> bind(const VariantBase& variant,
                                  const VariantContext& context) override {
    std::deque<Arrays>& arrays = arrays_[context.device];
    while (arrays.size() < 2) {
      arrays.emplace_back(problem_, context.device);
    }
    return std::make_unique<Fk20Candidate>(scenario_, dynamic_cast<const Variant&>(variant),
                                           context, judges_, arrays);
  }

 private:
  Scenario scenario_;
  const Problem& problem_ = scenario_.problem;
  std::uint64_t seed_;
  /// For the main input and the other.
  std::deque<Judge> judges_;
  /// Two for each device; the host's are under null.
  std::map<Device*, std::deque<Arrays>> arrays_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Scenario scenario, std::uint64_t seed) {
  return std::make_unique<Fk20Workload>(std::move(scenario), seed);
}

}  // namespace fftarena::fk20
