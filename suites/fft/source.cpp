#include "suites/fft/source.hpp"

#include <algorithm>

#include <fftarena/array_arithmetic.hpp>

#include "suites/fft/magnitudes.hpp"

namespace fftarena::fft {

Source::Source(const Problem& problem, CounterRandom random)
    : side_(problem, problem.input()),
      lengths_(problem.lengths()),
      precision_(problem.precision),
      hermitian_(problem.is_complex_to_real()),
      random_(random),
      noise_unit_(noise_amplitude(problem) * precision_traits(precision_).epsilon() / 2) {}

Source::Source(const Problem& problem, Fill fill) : Source(problem, CounterRandom(0, 0)) {
  fill_ = std::move(fill);
}

Source::Source(const Scenario& scenario, NpyArray array)
    : Source(scenario.problem, CounterRandom(0, 0)) {
  fill_ = [side = side_, view = FileView(scenario, &Problem::input), file = std::move(array)](
              const Run& run, Value* values) {
    with_stored_type(side.precision(), [&]<class Stored>(Stored) {
      for (Size i = 0; i < run.count; ++i) {
        values[i] =
            std::complex<ArithmeticType<Stored>>(file.at(view.position(side.number(run) + i)));
      }
    });
  };
}

Source Source::mixture(const Problem& problem, const Source& first, double first_weight,
                       const Source& second, double second_weight) {
  const auto fill = [&first, &second, first_weight, second_weight](const Run& run, Value* values) {
    thread_local std::vector<Value> others;
    others.resize(run.count);
    first.read(run, values);
    second.read(run, others.data());
    with_stored_type(first.precision_, [&]<class Real>(Real) {
      const auto mix = [&](double a, double b) -> double {
        return mix_reals<Real>(first_weight, a, second_weight, b);
      };
      for (Size i = 0; i < run.count; ++i) {
        values[i] = {mix(values[i].real(), others[i].real()),
                     mix(values[i].imag(), others[i].imag())};
      }
    });
  };
  return {problem, fill};
}

Source Source::skewed() const {
  Source result = *this;
  result.skewed_ = true;
  return result;
}

void Source::read_raw(const Run& run, Value* values) const {
  const bool is_complex = side_.layout().is_complex;
  if (fill_) {
    fill_(run, values);
    with_stored_type(precision_, [&]<class Stored>(Stored) {
      for (Size i = 0; i < run.count; ++i) {
        values[i] = {rounded_to<Stored>(values[i].real()),
                     rounded_to<Stored>(is_complex ? values[i].imag() : 0)};
      }
    });
    return;
  }
  // As CounterRandom::uniform: an odd multiple of the last place.
  const int digits = precision_traits(precision_).digits;
  const auto noise = [&](Size counter) {
    const auto draw = static_cast<std::int64_t>(random_.bits(counter)) >> (63 - digits);
    return static_cast<double>(draw | 1) * noise_unit_;
  };
  const Size step = 2 * side_.row_stride();
  for (Size i = 0, counter = 2 * side_.place(run); i < run.count; ++i, counter += step) {
    values[i] = {noise(counter), is_complex ? noise(counter + 1) : 0};
  }
}

void Source::read(const Run& run, Value* values) const {
  read_raw(run, values);
  if (!hermitian_) {
    return;
  }
  // Only at k = 0 and k = n/2 does a half spectrum hold both X[k] and X[-k].
  const Size n = lengths_.back();
  for (const Size k : {Size{0}, n % 2 == 0 ? n / 2 : -1}) {
    if (k < run.begin || k >= run.begin + run.count) {
      continue;
    }
    Value& value = values[k - run.begin];
    const Size partner = reference::mirrored_row(lengths_, run.row);
    if (partner == run.row) {
      value.imag(skewed_ ? value.imag() : 0);
      continue;
    }
    if (partner > run.row && !skewed_) {
      continue;
    }
    // The lower row's noise is the Hermitian part, and the upper row's the skew. Both are odd
    // multiples of the last place, so their sum and their difference are exact.
    Value mirror;
    read_raw({run.member, partner, k, 1}, &mirror);
    if (partner < run.row) {
      value = std::conj(skewed_ ? mirror - value : mirror);
    } else {
      value += mirror;
    }
  }
}

void Source::write_to(GuardedBuffer& buffer) const {
  if (!side_.fills_array()) {
    buffer.poison(0, buffer.bytes());
  }
  side_.for_each_run([&](const Run& run, Value* values) {
    read(run, values);
    side_.write(buffer.data(), run, values);
  });
}

std::optional<Size> Source::first_change(const std::byte* memory) const {
  return side_.find([&](const Run& run, Value* expected) {
    thread_local std::vector<Value> found(Side::longest_run);
    read(run, expected);
    side_.read(memory, run, found.data());
    return std::mismatch(expected, expected + run.count, found.begin()).first - expected;
  });
}

std::optional<Size> Source::first_asymmetry(double distance) const {
  return side_.find([&](const Run& run, Value* symmetric) {
    thread_local std::vector<Value> raw(Side::longest_run);
    read(run, symmetric);
    read_raw(run, raw.data());
    const auto near = [&](Value a, Value b) { return a == b || std::abs(a - b) <= distance; };
    return std::mismatch(symmetric, symmetric + run.count, raw.begin(), near).first - symmetric;
  });
}

}  // namespace fftarena::fft
