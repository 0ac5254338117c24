// A launch is bound by memory, by arithmetic, or by the latency of each block's steps, which only
// other blocks on its SM hide. The estimate is a smooth maximum of those three. Its constants are a
// least-squares fit to 4,500 launches of 258 shapes on an H100, with an rms error of 7% on arrays
// that exceed L2.

#include "impls/fft/kernels/mixed/cost.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fftarena::kernels::fft::mixed {
namespace {

/// For one SM to read and write a byte, when all of them copy.
constexpr double copy_time = 2 * 132 / 3.0e6;
constexpr double launch_time = 1.45;

/// What a byte costs on one side of a pass, in copies.
struct Prices {
  double byte;
  /// For each further byte that it takes in units of 128, 64 and 32.
  double line;
  double half_line;
  double sector;
  double pages;
};

constexpr Prices reading{0.496, 0.055, 0.06, 1.4, 0.06};
constexpr Prices writing{0.496, 0.026, 0.028, 0.6, 0.06};
constexpr Prices reading_l2{0.236, 0.285, 0, 0.61, 0};
constexpr Prices writing_l2{0.236, 0.3, 0, 0.64, 0};

/// How a block's accesses lie in memory, on one side.
struct Access {
  double run_bytes;
  /// What the runs' starts and lengths are all multiples of, up to 128.
  double alignment;
  /// The pages of 2 MiB that it touches.
  double pages;
  /// Of the tile's bytes.
  double share;

  [[nodiscard]] double cost(const Prices& prices) const {
    const auto excess = [&](double unit) { return (unit - std::min(alignment, unit)) / run_bytes; };
    return share * (prices.byte + prices.line * excess(128) + prices.half_line * excess(64) +
                    prices.sector * excess(32)) +
           prices.pages * std::log2(std::max(pages, 1.0)) / 8 * std::sqrt(128 / run_bytes);
  }
};

double share_of(const Side& side) {
  if (side.form == form::band) {
    return static_cast<double>(side.band.count) / static_cast<double>(side.length);
  }
  return side.form == form::real || side.form == form::half ? 0.5 : 1;
}

Access access_of(const Pass& pass, const Block& block, const Side& side, Size Step::* field) {
  std::vector<Digit> digits = pass.footprint(side);
  if (block.cluster > 1 && field == &Step::write) {
    // A block has a share of the lowest digit of the outputs.
    const Factor& dealt = pass.slowest_factor();
    const Size radix = dealt.radices.front();
    digits.end()[&dealt - &pass.factors.back() - 1].length = radix / block.cluster;
    digits.push_back({dealt.length / radix, scaled(dealt.step, radix), mirror::unchanged});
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
  const auto bytes = [&](Size reals) { return static_cast<double>(reals * block.real_bytes); };
  const double runs = bytes(2 * pass.elements()) / block.cluster / bytes(run);
  return {bytes(run), bytes(bits & -bits), std::min(bytes(span) / (2 * mebibyte), runs),
          pass.twin.read > 0 ? 1 : share_of(side)};
}

/// What a block's rounds take.
struct Work {
  /// In copies of its bytes.
  double arithmetic = 0;
  /// The butterflies that a thread does one after another, and their values.
  double turns = 0;
  double values = 0;
};

Work work_of(const Pass& pass, const Block& block, double elements) {
  // Unless the fastest digit fills the banks, some accesses conflict.
  const Size fastest = pass.fastest_length();
  const double conflicts = fastest * 2 * block.real_bytes % 128 == 0 ? 0 : 0.019;
  Work work{block.cluster > 1 ? 0.177 : 0};
  for (const Factor& factor : pass.factors) {
    for (const Size whole : factor.radices) {
      const auto radix = static_cast<double>(whole);
      const double odd = radix / static_cast<double>(whole & -whole);
      const double lanes = std::ceil(elements / radix / 32) * 32 * radix / elements;
      const double turns = std::ceil(elements / radix / block.threads);
      work.arithmetic +=
          lanes * (0.045 + 0.0025 * std::log2(radix) + 0.0148 * std::log2(odd)) + conflicts;
      work.turns += turns;
      work.values += turns * radix;
    }
  }
  if (pass.is_paired()) {
    const bool is_forward = pass.target.form == form::paired;
    const Size rows = mirror_rows(pass.mirror_digit_length(), block, is_forward);
    work.arithmetic += 0.305 + 0.078 / static_cast<double>(rows) + conflicts;
    work.values += elements / block.threads;
  } else if (std::ranges::any_of(pass.factors, &Factor::is_real)) {
    work.arithmetic += 0.076;
  }
  return work;
}

}  // namespace

Demand demand_of(const Pass& pass, const Situation& situation) {
  const Block& block = situation.block;
  const double elements = static_cast<double>(pass.elements()) / block.cluster;
  const double bytes = elements * 2 * static_cast<double>(block.real_bytes);
  const auto columns = static_cast<double>(pass.ragged_length);
  const auto width = static_cast<double>(columns > 0 ? pass.spectators.back().length : 1);
  const double used = columns > 0 ? columns / width / std::ceil(columns / width) : 1;
  const double memory = access_of(pass, block, pass.source, &Step::read)
                            .cost(situation.reads_l2 ? reading_l2 : reading) +
                        access_of(pass, block, pass.target, &Step::write)
                            .cost(situation.writes_l2 ? writing_l2 : writing) +
                        situation.crowding;
  const Work work = work_of(pass, block, elements);
  const double arithmetic = work.arithmetic * bytes * copy_time;
  double latency =
      0.11 * work.turns + 1.49 * arithmetic + (block.cluster > 1 ? 0.338 * block.cluster : 0);
  if (situation.reads_l2 || situation.writes_l2) {
    latency += 2.16 + 0.286 * bytes * block.per_sm / (32 * kibibyte);
  }
  const auto blocks =
      static_cast<double>(length_of(pass.tiles) * length_of(pass.slabs) * block.cluster);
  return {blocks * used * std::exp(0.16 * (1 - used)) * memory * bytes * copy_time,
          blocks * arithmetic,
          blocks * latency,
          blocks,
          work.values * static_cast<double>(block.real_bytes) / 4,
          (pass.padded_elements(block) / block.cluster * 2 * block.real_bytes + tile_offset +
           kibibyte) *
              block.per_sm};
}

double time_of(std::span<const Demand> passes, const Block& block, int sm_count) {
  Demand all;
  for (const Demand& pass : passes) {
    all.memory += pass.memory;
    all.arithmetic += pass.arithmetic;
    all.latency += pass.latency;
    all.blocks += pass.blocks;
    all.values += pass.values;
    all.shared_bytes = std::max(all.shared_bytes, pass.shared_bytes);
  }
  // What shared memory leaves of an SM's 256 KiB is L1, which holds the loads in flight.
  const int squeeze =
      (all.shared_bytes > 164 * kibibyte ? 1 : 0) + (all.shared_bytes > 196 * kibibyte ? 1 : 0);
  all.latency *= 1 + 0.077 * squeeze;
  const auto fourth = [](double x) { return x * x * x * x; };
  double bound = std::sqrt(
      std::sqrt(fourth(all.memory / sm_count) +
                fourth(all.arithmetic / std::min<double>(sm_count, all.blocks)) +
                fourth(all.latency / std::min<double>(sm_count * block.per_sm, all.blocks))));
  // A cluster starts only where all its blocks fit at once, which is rarer for large blocks.
  bound *= block.cluster > 1 && block.threads > 256 ? 1.04 : 1;
  if (passes.size() > 1) {
    // The second pass waits less for small tiles of the first.
    const double ratio = std::clamp(passes.front().blocks / passes.back().blocks, 0.25, 2.0);
    bound *= (squeeze > 1 ? 1.08 : 1) * std::pow(ratio, -0.053) * (passes.size() > 2 ? 1.2 : 1);
  }
  // The first blocks and the last have the device nearly to themselves.
  return launch_time + bound + 0.986 * all.latency / all.blocks + 0.037 * all.values +
         51.0 / block.threads;
}

double crowding(double fullness, bool is_ring) {
  return is_ring ? 0.114 + 1.03 * std::min(fullness, 1.0) : 0.3 * fullness * fullness;
}

double least_time(Size data_bytes, int passes, int joined, int sm_count) {
  const double copies = 2 * (reading.byte * (passes - joined) + reading_l2.byte * joined);
  return launch_time * (passes - joined) +
         copies * static_cast<double>(data_bytes) * copy_time / sm_count;
}

}  // namespace fftarena::kernels::fft::mixed
