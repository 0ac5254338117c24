#include "reference/fft/projection.hpp"

#include <algorithm>

namespace fftarena::reference {
namespace {

/// Runs are summed in groups of about this many elements, and the groups in a fixed order. So the
/// rounding error stays small and does not depend on the threads.
constexpr Size group_elements = Size{1} << 17;

template <class Real>
Real squared_norm(const std::complex<Real>* values, Size count) {
  Real sum = 0;
  for (Size i = 0; i < count; ++i) {
    sum += values[i].real() * values[i].real() + values[i].imag() * values[i].imag();
  }
  return sum;
}

template <class Sums>
void accumulate(Sums& total, const Sums& part) {
  for (int draw = 0; draw < draws; ++draw) {
    total.projections[draw] += part.projections[draw];
  }
  total.energy += part.energy;
}

}  // namespace

template <class Real>
Projection<Real>::Projection(const Lengths& lengths, int sign, std::uint64_t seed)
    : lengths_(lengths) {
  std::mt19937_64 random(seed);
  for (const Size length : lengths) {
    input_probes_.push_back(output_probes_.emplace_back(length, random).transformed(sign));
  }
}

template <class Real>
Draws<Real> Projection<Real>::weigh(const Probes& probes, const Run& run,
                                    std::complex<Real>* values) const {
  Draws<Real> sums = probes.back().dot(run.begin, run.count, values);
  Size row = run.row;
  for (std::size_t axis = lengths_.size() - 1; axis-- > 0;) {
    const Draws<Real> weights = probes[axis].at(row % lengths_[axis]);
    row /= lengths_[axis];
    for (int draw = 0; draw < draws; ++draw) {
      sums[draw] = times(sums[draw], weights[draw]);
    }
  }
  return sums;
}

template <class Real>
auto Projection<Real>::project(const Probes& probes, Size members, Storage storage,
                               const Reader& read) const -> std::vector<Sums> {
  const bool half = storage == Storage::half_spectrum;
  Probes mirrors;
  for (const auto& probe : probes) {
    mirrors.push_back(probe.mirrored());
  }
  const Size n = lengths_.back();
  const Size stored = half ? n / 2 + 1 : n;
  const Size block = probes.back().block();
  const Size runs_in_row = (stored + block - 1) / block;
  const Size runs = product(lengths_) / n * runs_in_row;
  const Size runs_in_group = std::min(group_elements / block, Size{1024});
  const Size groups = (runs + runs_in_group - 1) / runs_in_group;

  std::vector<Sums> parts(members * groups);
#pragma omp parallel
  {
    std::vector<std::complex<double>> given(block);
    std::vector<std::complex<Real>> values(block);
    const auto widen = [&](Size count) {
      std::copy_n(given.begin(), count, values.begin());
      return squared_norm(values.data(), count);
    };
#pragma omp for schedule(guided)
    for (Size part = 0; part < members * groups; ++part) {
      const Size first = part % groups * runs_in_group;
      for (Size index = first; index < std::min(runs, first + runs_in_group); ++index) {
        const Size begin = index % runs_in_row * block;
        const Run run{part / groups, index / runs_in_row, begin, std::min(block, stored - begin)};
        read(run, given.data());
        const Real energy = widen(run.count);
        accumulate(parts[part], Sums{weigh(probes, run, values.data()), energy});
        if (!half) {
          continue;
        }
        // The values not stored add sum w[-k] conj(y[k]) over 0 < k < n/2 on the last axis.
        if (begin == 0) {
          given.front() = 0;
        }
        if (n % 2 == 0 && begin + run.count == stored) {
          given[run.count - 1] = 0;
        }
        Sums mirrored{.energy = widen(run.count)};
        mirrored.projections = weigh(mirrors, run, values.data());
        for (auto& projection : mirrored.projections) {
          projection = std::conj(projection);
        }
        accumulate(parts[part], mirrored);
      }
    }
  }
  if (groups == 1) {
    return parts;
  }
  std::vector<Sums> totals(members);
  for (Size part = 0; part < members * groups; ++part) {
    accumulate(totals[part / groups], parts[part]);
  }
  return totals;
}

template <class Real>
auto Projection<Real>::of_input(Size members, Storage storage, const Reader& read) const
    -> std::vector<Sums> {
  return project(input_probes_, members, storage, read);
}

template <class Real>
auto Projection<Real>::of_output(Size members, Storage storage, const Reader& read) const
    -> std::vector<Sums> {
  return project(output_probes_, members, storage, read);
}

template <class Real>
Real Projection<Real>::error_norm(const Sums& input, const Sums& output) {
  Draws<Real> differences;
  for (int draw = 0; draw < draws; ++draw) {
    differences[draw] = output.projections[draw] - input.projections[draw];
  }
  return std::sqrt(squared_norm(differences.data(), draws) / draws);
}

template <class Real>
Real Projection<Real>::answer_norm(const Sums& input) const {
  return std::sqrt(static_cast<Real>(product(lengths_)) * input.energy);  // Parseval
}

template class Projection<double>;
template class Projection<long double>;

}  // namespace fftarena::reference
