#include "suites/fft/judge.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

namespace fftarena::fft {
namespace {

/// Poisons a side's elements, so that whatever then differs from the poison lies in a gap.
void blank(const Side& side, GuardedBuffer& buffer) {
  const Size bytes = side.layout().element_bytes;
  side.for_each_run([&](const Run& run, Value* /*scratch*/) {
    const Size first = side.place(run) * bytes;
    const bool packed = side.row_stride() == 1;
    for (Size i = 0; i < (packed ? 1 : run.count); ++i) {
      const Size begin = first + i * side.row_stride() * bytes;
      buffer.poison(begin, begin + (packed ? run.count : 1) * bytes);
    }
  });
}

/// A sum of mixed words, each with its place. A change of any one word changes it.
std::uint64_t digest(const GuardedBuffer& buffer) {
  constexpr CounterRandom mixer(0, 0);
  constexpr std::uint64_t spread = 0xd1342543de82ef95;
  constexpr Size word_bytes = sizeof(std::uint64_t);
  const std::byte* const bytes = buffer.data();
  const Size words = buffer.bytes() / word_bytes;
  std::uint64_t sum = 0;
  std::memcpy(&sum, bytes + words * word_bytes, buffer.bytes() % word_bytes);
#pragma omp parallel for schedule(static) reduction(+ : sum) if (buffer.bytes() > mebibyte)
  for (Size i = 0; i < words; ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + i * word_bytes, word_bytes);
    sum += mixer.bits(word + spread * i);
  }
  return sum;
}

}  // namespace

Judge::Judge(const Problem& problem, Source source, CheckMaker& checks, std::uint64_t seed)
    : problem_(problem),
      source_(std::move(source)),
      output_(problem, problem.output()),
      method_(checks.method()),
      check_(checks.make(source_, seed)) {}

Verdict Judge::judge_values(const GuardedBuffer& output) const {
  const Limits limits = accuracy_limits(problem_);
  Verdict verdict{
      .accuracy = {.method = method_ == Method::full ? "full" : "projection",
                   .l2_limit = limits.l2,
                   .max_limit = method_ == Method::full ? std::optional(limits.max) : std::nullopt},
      .fault = std::nullopt};
  Accuracy& accuracy = verdict.accuracy;

  const auto not_finite = output_.find([&](const Run& run, Value* values) {
    output_.read(output.data(), run, values);
    const auto finite = [](Value v) { return std::isfinite(v.real()) && std::isfinite(v.imag()); };
    return std::find_if_not(values, values + run.count, finite) - values;
  });
  if (not_finite) {
    const Size line = *not_finite / output_.row_length();
    const Run run{line / output_.rows(), line % output_.rows(), *not_finite % output_.row_length(),
                  1};
    const Size bytes = output_.layout().element_bytes;
    const Size begin = output_.place(run) * bytes;
    const auto index = output_.file_index(*not_finite);
    accuracy.worst = index;
    verdict.fault = fmt::format(
        "output element {} {}", format_index(index),
        output.first_touched(begin, begin + bytes) ? "is NaN or infinite" : "was never written");
    return verdict;
  }

  const Deviation deviation = check_->compare(output_, output.data());
  accuracy.l2 = deviation.l2;
  accuracy.max = deviation.max;
  const auto index = output_.file_index(deviation.max_element);
  if (deviation.max) {
    accuracy.worst = index;
  }
  if (deviation.l2 > limits.l2) {
    verdict.fault = fmt::format(
        "the relative l2 error{} is {:.2e}, and the limit {:.2e}",
        problem_.members() > 1 ? fmt::format(" of batch member {}", deviation.l2_member) : "",
        deviation.l2, limits.l2);
  } else if (deviation.max && *deviation.max > limits.max) {
    verdict.fault =
        fmt::format("output element {} is off by {:.2e} of the peak, and the limit is {:.2e}",
                    format_index(index), *deviation.max, limits.max);
  }
  return verdict;
}

Judge::Fault Judge::changed_input(const GuardedBuffer& input) const {
  const std::uint64_t key = digest(input);
  const auto number = key == intact_input_ ? std::nullopt : source_.first_change(input.data());
  if (!number) {
    intact_input_ = key;
    return std::nullopt;
  }
  return fmt::format("it changed input element {} without declaring that it destroys its input",
                     format_index(source_.side().file_index(*number)));
}

Judge::Fault Judge::stray_write(HostArrays& arrays) const {
  for (GuardedBuffer& buffer : arrays.all()) {
    std::vector<const Side*> sides;
    if (&buffer == &arrays.input()) {
      sides.push_back(&source_.side());
    }
    if (&buffer == &arrays.output()) {
      sides.push_back(&output_);
    }
    const char* name = sides.back() == &output_ ? "output" : "input";
    if (Fault fault = buffer.stray_write(name)) {
      return fault;
    }
    if (std::ranges::any_of(sides, [&](const Side* side) {
          return side->layout().is_dense() && side->layout().span_bytes() == buffer.bytes();
        })) {
      continue;
    }
    for (const Side* side : sides) {
      blank(*side, buffer);
    }
    if (const auto offset = buffer.first_touched(0, buffer.bytes())) {
      return fmt::format("it wrote into a gap between the {}'s elements, at byte {}", name,
                         *offset);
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
  const bool same = *l2 <= 8 * accuracy_limits(problem_).l2;
  return {same ? "ignored" : "changes the output", {{"l2", *l2}}};
}

Verdict Judge::judge(HostArrays& arrays, bool may_destroy_input) const {
  const std::uint64_t key = digest(arrays.output());
  if (!verdicts_.contains(key)) {
    verdicts_.emplace(key, judge_values(arrays.output()));
  }
  Verdict verdict = verdicts_.at(key);
  if (!verdict.fault && !problem_.in_place && !may_destroy_input) {
    verdict.fault = changed_input(arrays.input());
  }
  arrays.forget_input();
  verdict.add_stray_write(stray_write(arrays));
  return verdict;
}

}  // namespace fftarena::fft
