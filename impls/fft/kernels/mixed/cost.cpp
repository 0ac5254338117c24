#include "impls/fft/kernels/mixed/cost.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

namespace fftarena::kernels::fft::mixed {
double noise(double scale) {
  static thread_local std::mt19937 random;
  static thread_local int seed = 0;
  if (seed != knobs.seed) {
    random.seed(seed = knobs.seed);
  }
  return knobs.seed == 0
             ? 1
             : std::exp(std::normal_distribution<double>(0, scale * knobs.sigma)(random));
}
namespace {

/// For one SM to read and write a byte, when all of them copy.
constexpr double copy_time = 2 * 132 / 3.0e6;

/// How a block's accesses lie in memory, on one side.
struct Access {
  Size run_bytes;
  /// What the runs' starts and lengths are all multiples of, up to 128.
  Size alignment;
  /// From its first byte to its last.
  Size span_bytes;

  /// What it takes beyond its own bytes, as a share of those, if it is fetched in whole units.
  [[nodiscard]] double excess(Size unit) const {
    return static_cast<double>(unit - std::min(alignment, unit)) / static_cast<double>(run_bytes);
  }
};

Access access_of(const Pass& pass, const Block& block, const Side& side, Size Step::* field) {
  std::vector<Digit> digits = pass.spectators;
  for (const Factor& factor : pass.factors) {
    Size length = factor.length + (side.form == form::paired && factor.is_real ? 1 : 0);
    if (block.cluster > 1 && field == &Step::write &&
        &factor == &pass.factors[pass.slowest_factor()]) {
      const Size radix = factor.radices.front();
      digits.push_back({length / radix, scaled(factor.step, radix), mirror::unchanged});
      length = radix / block.cluster;
    }
    digits.push_back({length, factor.step, mirror::unchanged});
  }
  const Size first = side.form == form::real ? 1 : 2;
  const Size run = run_length(digits, field, first) * first;
  Size bits = run | 128 / block.real_bytes;
  Size span = first;
  for (const Digit& digit : digits) {
    bits |= digit.length > 1 && digit.step.*field >= run ? digit.step.*field : 0;
    span += (digit.length - 1) * digit.step.*field;
  }
  for (const std::vector<Digit>* outer : {&pass.tiles, &pass.slabs}) {
    for (const Digit& digit : *outer) {
      bits |= digit.length > 1 ? digit.step.*field : 0;
    }
  }
  return {run * block.real_bytes, (bits & -bits) * block.real_bytes, span * block.real_bytes};
}

}  // namespace

Demand demand_of(const Pass& pass, const Situation& situation) {
  const Block& block = situation.block;
  const double elements = static_cast<double>(pass.elements()) / block.cluster;
  const double bytes = elements * 2 * static_cast<double>(block.real_bytes);
  const double used =
      pass.ragged_length == 0
          ? 1
          : static_cast<double>(pass.ragged_length) /
                static_cast<double>(round_up(pass.ragged_length, pass.spectators.back().length));
  const double blocks =
      static_cast<double>(length_of(pass.tiles) * length_of(pass.slabs) * block.cluster);
  const Access read = access_of(pass, block, pass.source, &Step::read);
  const Access write = access_of(pass, block, pass.target, &Step::write);
  const auto share = [](const Side& side) {
    if (side.form == form::band) {
      return static_cast<double>(side.band.count) / static_cast<double>(side.length);
    }
    return side.form == form::real || side.form == form::half ? 0.5 : 1.0;
  };
  double memory =
      share(pass.source) * ((situation.reads_l2 ? 0.23 : 0.5) + 0.02 * read.excess(128) +
                            0.06 * read.excess(64) + 0.2 * read.excess(32)) +
      share(pass.target) * ((situation.writes_l2 ? 0.23 : 0.5) + 0.02 * write.excess(128) +
                            0.08 * write.excess(64) + 0.6 * write.excess(32));
  memory *= used * bytes * copy_time;
  double work = (pass.is_paired() ? 0.15 : 0) + (block.cluster > 1 ? 0.12 : 0);
  double steps = pass.is_paired() ? elements / block.threads : 0;
  for (const Factor& factor : pass.factors) {
    for (const Size radix : factor.radices) {
      work += 0.075 + 0.012 * std::log2(radix);
      steps += std::ceil(elements / static_cast<double>(radix * block.threads)) *
               static_cast<double>(radix + 6);
    }
  }
  work *= bytes * copy_time;
  const double latency = 1.0 + 0.8 * std::ceil(elements / (block.threads * block.values)) +
                         0.012 * steps + 0.5 * work + 0.3 * memory + (block.cluster > 1 ? 1.5 : 0);
  return {blocks * memory,
          blocks * work,
          blocks * latency,
          blocks,
          {used, blocks, double(read.run_bytes), double(read.alignment), double(read.span_bytes),
           double(write.run_bytes), double(write.alignment), double(write.span_bytes)}};
}

Demand operator+(const Demand& a, const Demand& b) {
  return {a.memory + b.memory, a.arithmetic + b.arithmetic, a.latency + b.latency,
          a.blocks + b.blocks};
}

double time_of(const Demand& demand, const Block& block, int sm_count) {
  const double memory = demand.memory / sm_count;
  const double arithmetic = demand.arithmetic / std::min<double>(sm_count, demand.blocks);
  const double latency = demand.latency / std::min<double>(sm_count * block.per_sm, demand.blocks);
  const auto fourth = [](double x) { return x * x * x * x; };
  return 2 + std::sqrt(std::sqrt(fourth(memory) + fourth(arithmetic) + fourth(latency))) +
         0.3 * demand.latency / demand.blocks;
}

double crowding(double fullness, bool is_ring) {
  return 0.1 * fullness * fullness + (is_ring ? std::min(0.15, 0.5 * fullness) : 0);
}

double least_time(Size data_bytes, int passes, int joined, int sm_count) {
  return (knobs.seed ? 0.85 : 1) *
         (2 * (passes - joined) +
          (passes - 0.54 * joined) * static_cast<double>(data_bytes) * copy_time / sm_count);
}

}  // namespace fftarena::kernels::fft::mixed
