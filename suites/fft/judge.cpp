#include "suites/fft/judge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace fftarena::fft {

std::vector<ArraySpec> array_specs(const Problem& problem) {
  const auto spec = [&](const char* name, Use use, Layout layout) {
    const Side side(problem, std::move(layout));
    return ArraySpec{name, use, side.array_bytes(), side.array_shift()};
  };
  if (problem.in_place) {
    return {spec("output", Use::in_place, problem.output())};
  }
  return {spec("input", Use::input, problem.input()),
          spec("output", Use::output, problem.output())};
}

bool destroys_input(const Problem& problem, const VariantBase& variant) {
  return !problem.in_place && (problem.may_destroy_input ||
                               dynamic_cast<const Variant&>(variant).destroys_input(problem));
}

Judging::Judging(const Scenario& scenario, Method method)
    : problem(scenario.problem),
      input(problem, problem.input()),
      output(problem, problem.output()),
      input_file(scenario, &Problem::input),
      output_file(scenario, &Problem::output),
      checks(problem, method) {
  for (const ArraySpec& spec : array_specs(problem)) {
    std::vector<const Side*> sides{spec.use == Use::input ? &input : &output};
    if (spec.use == Use::in_place) {
      sides.push_back(&input);
    }
    coverages.emplace_back(sides);
  }
}

Judge::Judge(Judging& judging, Source source, std::uint64_t seed, double leniency)
    : judging_(judging),
      problem_(judging.problem),
      source_(std::move(source)),
      output_(judging.output),
      method_(judging.checks.method()),
      limits_{leniency * accuracy_limits(problem_).l2, leniency * accuracy_limits(problem_).max},
      check_(judging.checks.make(source_, seed)) {}

void Judge::write(int /*array*/, GuardedBuffer& buffer) const {
  source_.write_to(buffer);
}

Strings Judge::save(const std::filesystem::path& stem) const {
  GuardedBuffer buffer(judging_.input.array_bytes(), 0, 0, nullptr);
  source_.write_to(buffer);
  const std::string file = stem.string() + ".npy";
  judging_.input_file.save(judging_.input, buffer.data(), file);
  return {{"data", file}};
}

void Judge::write_answer(int /*array*/, GuardedBuffer& buffer) const {
  check_->write_answer(output_, buffer.data());
  Coverage({&output_}).poison_gaps(buffer);
}

Tolerance Judge::tolerance(int /*array*/, const VariantBase& /*variant*/) const {
  // The harness takes the largest error of a real, and the limit is for a complex value.
  // Projection has no such limit, but a member that is far off is worth a reference of its own.
  return {.relative_l2 = limits_.l2, .relative_max = limits_.max / std::numbers::sqrt2};
}

Verdict Judge::judge_values(const GuardedBuffer& output) const {
  Verdict verdict{.accuracy = {.method = method_ == Method::full ? "full" : "projection",
                               .l2_limit = limits_.l2,
                               .max_limit = method_ == Method::full ? std::optional(limits_.max)
                                                                    : std::nullopt},
                  .fault = std::nullopt};
  Accuracy& accuracy = verdict.accuracy;

  const auto not_finite = output_.find([&](const Run& run, Value* values) {
    output_.read(output.data(), run, values);
    const auto finite = [](Value v) { return std::isfinite(v.real()) && std::isfinite(v.imag()); };
    return std::find_if_not(values, values + run.count, finite) - values;
  });
  if (not_finite) {
    const Size bytes = output_.layout().element_bytes;
    const Size begin = output_.byte_offset(output_.run_at(*not_finite));
    const auto index = judging_.output_file.index(*not_finite);
    accuracy.worst = index;
    verdict.fault = fmt::format(
        "output element {} {}", format_index(index),
        output.first_touched(begin, begin + bytes) ? "is NaN or infinite" : "was never written");
    return verdict;
  }

  const Deviation deviation = check_->compare(output_, output.data());
  accuracy.l2 = deviation.l2;
  accuracy.max = deviation.max;
  const auto index = judging_.output_file.index(deviation.max_element);
  if (deviation.max) {
    accuracy.worst = index;
  }
  if (deviation.l2 > limits_.l2) {
    verdict.fault = fmt::format(
        "the relative l2 error{} is {:.2e}, and the limit {:.2e}",
        problem_.members() > 1 ? fmt::format(" of batch member {}", deviation.l2_member) : "",
        deviation.l2, limits_.l2);
  } else if (deviation.max && *deviation.max > limits_.max) {
    verdict.fault =
        fmt::format("output element {} is off by {:.2e} of the peak, and the limit is {:.2e}",
                    format_index(index), *deviation.max, limits_.max);
  }
  return verdict;
}

Judge::Fault Judge::changed_input(const GuardedBuffer& input) const {
  const std::uint64_t key = input.digest();
  const auto number = key == intact_input_ ? std::nullopt : source_.first_change(input.data());
  if (!number) {
    intact_input_ = key;
    return std::nullopt;
  }
  return fmt::format("it changed input element {} without declaring that it destroys its input",
                     format_index(judging_.input_file.index(*number)));
}

Judge::Fault Judge::touched_gap(HostArrays arrays) const {
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    if (const auto offset = judging_.coverages[array].first_touched_gap(arrays[array])) {
      return fmt::format("it wrote into a gap between the {}'s elements, at byte {}",
                         array + 1 == arrays.size() ? "output" : "input", *offset);
    }
  }
  return std::nullopt;
}

Observation Judge::observe_skewed(const GuardedBuffer& output) const {
  const auto l2 = judge_values(output).accuracy.l2;
  if (!l2) {
    return {"not finite"};
  }
  // The skew adds rounding errors of its own, and the answer that they are held against is no
  // larger.
  const bool same = *l2 <= 8 * limits_.l2;
  return {same ? "ignored" : "changes the output", {{"l2", *l2}}};
}

Verdict Judge::judge(HostArrays arrays, const VariantBase& variant) const {
  const std::uint64_t key = arrays.back().digest();
  if (!verdicts_.contains(key)) {
    verdicts_.emplace(key, judge_values(arrays.back()));
  }
  Verdict verdict = verdicts_.at(key);
  if (!verdict.fault && !problem_.in_place && !destroys_input(problem_, variant)) {
    verdict.fault = changed_input(arrays.front());
  }
  verdict.add_stray_write(touched_gap(arrays));
  return verdict;
}

}  // namespace fftarena::fft
