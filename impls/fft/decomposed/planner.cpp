#include "impls/fft/decomposed/planner.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "impls/fft/common/strides.hpp"

namespace fftarena::fft::decomposed {
namespace {

// The model of the link. Times are in bytes: how many would cross it, each way, in that time.

/// What each row of a strided transfer costs besides its own bytes.
constexpr double row_cost = 64;
/// Rows past these lengths are not worth a larger chunk. A kernel uploads short rows well.
constexpr Size good_upload_row_bytes = kibibyte;
constexpr Size good_download_row_bytes = 32 * kibibyte;
/// Downloads have no such way out: this share is added where they stall the copy engine.
constexpr double stall_share = 0.4;
/// Launches and events.
constexpr double chunk_cost = 128 * kibibyte;
/// The share of one chunk that is lost while a pass's pipeline fills and drains.
constexpr double ramp_share = 0.6;
/// Taking turns against using both directions at once.
constexpr double serial_factor = 1.3;
/// With two slots, one direction waits while a chunk is computed.
constexpr double two_slot_factor = 1.1;
/// Kernels hide behind transfers, so they count only enough to break ties.
constexpr double kernel_share = 0.005;

/// One chunk goes up, one is computed and one comes down; the fourth absorbs jitter.
constexpr int full_slots = 4;

double data_bytes(const Problem& problem) {
  return static_cast<double>(problem.output().count() * problem.output().element_bytes);
}

bool download_stalls(const Pass& pass, const Problem& problem) {
  const Transfer download = pass.download(0);
  const Size element_bytes = download.element_bytes(problem);
  const Rows rows(download.axes);
  return !rows.repeats.empty() &&
         stalls_copy_engine(rows.length * element_bytes,
                            rows.repeats.back().out_stride * element_bytes);
}

double cost(const Problem& problem, const Schedule& schedule) {
  const auto element = static_cast<double>(problem.complex_bytes());
  const auto rows = [&](Size length) {
    return row_cost / 2 / (static_cast<double>(length) * element);
  };
  const double overlap_factor = schedule.slots == 2 ? two_slot_factor : 1;
  double total = 0;
  for (const Pass& pass : schedule.passes) {
    const bool overlapped = schedule.slots > 1 && pass.chunks() > 1;
    const int kernels = static_cast<int>(pass.moves_before()) +
                        static_cast<int>(pass.moves_after()) +
                        static_cast<int>(pass.has_twiddles());
    total += data_bytes(problem) * (overlapped ? overlap_factor : serial_factor) *
             (1 + rows(pass.source_row()) + rows(pass.target_row()) + kernels * kernel_share +
              (download_stalls(pass, problem) ? stall_share : 0));
    total += chunk_cost * static_cast<double>(pass.chunks());
    total += overlapped ? ramp_share * static_cast<double>(pass.chunk_elements()) * element : 0;
  }
  return total;
}

/// Whether an axis is the one that a real transform halves, and that is never split.
bool is_halved(const Problem& problem, std::size_t axis) {
  return problem.domain == Domain::real && axis + 1 == problem.axes.size();
}

std::array<Size, 3> padded_lengths(const Problem& problem) {
  std::array<Size, 3> lengths{1, 1, 1};
  std::ranges::copy(problem.lengths(), lengths.begin());
  if (const std::size_t last = problem.axes.size() - 1; is_halved(problem, last)) {
    lengths[last] = lengths[last] / 2 + 1;
  }
  return lengths;
}

/// The factors that cannot be split, with their axes: a halved axis, and then the primes from the
/// largest.
std::vector<std::pair<Size, std::size_t>> atoms(const Problem& problem) {
  const auto lengths = padded_lengths(problem);
  std::vector<std::pair<Size, std::size_t>> all;
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    for (const Size atom :
         is_halved(problem, axis) ? std::vector{lengths[axis]} : prime_factors(lengths[axis])) {
      all.emplace_back(atom, axis);
    }
  }
  std::ranges::sort(all, std::greater<>(), [&](const auto& atom) {
    return std::pair(is_halved(problem, atom.second), atom);
  });
  return all;
}

Size points_of(const std::array<Size, 3>& factors) {
  return factors[0] * factors[1] * factors[2];
}

/// Every way to use two passes with at most one axis split between them.
void add_two_pass_splits(const Problem& problem, std::vector<Factors>& splits) {
  const auto lengths = padded_lengths(problem);
  for (unsigned early = 0; early < 8; ++early) {
    Factors whole(2, {1, 1, 1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      whole[(early >> axis & 1U) != 0 ? 0 : 1][axis] = lengths[axis];
    }
    for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
      for (const Size first : divisors(lengths[axis])) {
        Factors split = whole;
        split[0][axis] = first;
        split[1][axis] = lengths[axis] / first;
        const std::size_t last = problem.axes.size() - 1;
        const bool suits_reals =
            !is_halved(problem, last) || split[problem.is_real_to_complex() ? 1 : 0][last] == 1;
        if (suits_reals && points_of(split[0]) > 1 && points_of(split[1]) > 1) {
          splits.push_back(std::move(split));
        }
      }
    }
  }
}

/// Any number of passes: each atom joins the first pass with room for it.
Factors packed_atoms(const Problem& problem, Size points_in_a_pass) {
  Factors factors;
  for (const auto& item : atoms(problem)) {
    auto pass = std::ranges::find_if(
        factors, [&](const auto& row) { return points_of(row) <= points_in_a_pass / item.first; });
    if (pass == factors.end()) {
      pass = factors.insert(pass, {1, 1, 1});
    }
    (*pass)[item.second] *= item.first;
  }
  factors.resize(std::max<std::size_t>(factors.size(), 1), {1, 1, 1});
  if (problem.is_complex_to_real()) {
    std::ranges::reverse(factors);
  }
  return factors;
}

/// `capacity` is in elements, and at least the largest atom.
Schedule cheapest(const Problem& problem, const Budget& budget, int slots, Size capacity) {
  // The size at which the cost of many chunks and the cost of a large one balance.
  const auto balanced = static_cast<Size>(std::sqrt(data_bytes(problem) * chunk_cost / ramp_share));
  const Size usual = budget.chunk_bytes > 0 ? budget.chunk_bytes : balanced;
  const Pass::ChunkSize size{.usual = slots > 1 ? usual / problem.complex_bytes() : capacity,
                             .capacity = capacity,
                             .good_source_row = good_upload_row_bytes / problem.complex_bytes(),
                             .good_target_row = good_download_row_bytes / problem.complex_bytes()};

  std::vector<Factors> splits;
  for (Size row = 1; row <= size.good_target_row; row *= 4) {
    splits.push_back(packed_atoms(problem, capacity / row));
  }
  add_two_pass_splits(problem, splits);
  std::erase_if(splits, [&](const Factors& factors) {
    return std::ranges::any_of(factors, [&](const auto& row) { return points_of(row) > capacity; });
  });
  std::ranges::sort(splits);
  splits.erase(std::unique(splits.begin(), splits.end()), splits.end());

  std::vector<double> costs(splits.size());
  std::ranges::transform(splits, costs.begin(), [&](const Factors& factors) {
    return cost(problem, Schedule(problem, factors, size, slots));
  });
  return {problem, splits[std::ranges::min_element(costs) - costs.begin()], size, slots};
}

std::string prime_refusal(Size prime, Size needed, Size bytes) {
  return fmt::format("one transform of the prime length {} needs {}, and {} is allowed", prime,
                     format_bytes(needed), format_bytes(bytes));
}

}  // namespace

Setting chunk_setting() {
  return {.name = "chunk",
          .default_value = "auto",
          .description = "the usual bytes in a chunk",
          .choices = {"auto"},
          .maximum = 16 * gibibyte};
}

Setting keep_setting() {
  return {.name = "keep",
          .default_value = "auto",
          .description = "the most bytes that stay on the device between passes",
          .choices = {"auto", "0"},
          .maximum = 1024 * gibibyte};
}

Size kept_bytes(const Settings& settings) {
  return settings.number("keep", INT64_MAX);
}

Refusal refusal(const Problem& problem) {
  const Size prime = problem.largest_prime_factor();
  const Size allowed = std::min(problem.memory.value_or(INT64_MAX),
                                Reorder::most_elements * problem.complex_bytes());
  if (prime * problem.complex_bytes() > allowed) {
    return prime_refusal(prime, prime * problem.complex_bytes(), allowed);
  }
  return std::nullopt;
}

Schedule plan_schedule(const Problem& problem, const Budget& budget) {
  Size largest = 1;
  for (const auto& atom : atoms(problem)) {
    largest = std::max(largest, atom.first);
  }
  const Size room = budget.bytes - budget.headroom;
  const auto footprint = [&](const Schedule& schedule) {
    return schedule.all_buffer_bytes() + budget.extra_bytes(schedule);
  };

  std::optional<Schedule> best;
  for (const int slots :
       budget.slots > 0 ? std::vector{budget.slots} : std::vector{full_slots, 2, 1}) {
    // Shrinks the chunks until the schedule fits. Asking for `extra_bytes` may be slow.
    Size capacity = std::min(room / slots / problem.complex_bytes(), Reorder::most_elements);
    while (capacity >= largest) {
      Schedule schedule = cheapest(problem, budget, slots, capacity);
      if (best && cost(problem, schedule) >= cost(problem, *best)) {
        break;
      }
      if (schedule.all_buffer_bytes() <= room && footprint(schedule) <= room) {
        best = std::move(schedule);
        break;
      }
      capacity = std::min(capacity, schedule.buffer_bytes / problem.complex_bytes()) * 3 / 4;
    }
  }
  if (best) {
    // A budget that is filled to the brim gets its headroom twice.
    const Size spare = std::min(room - budget.headroom - footprint(*best), budget.kept_bytes);
    best->kept_elements =
        std::clamp<Size>(spare / problem.complex_bytes(), 0, best->keepable_elements);
    return *best;
  }

  if (problem.domain == Domain::real) {
    throw Unsupported("the budget cannot hold the last axis");
  }
  // One prime a pass and one transform a chunk, which needs no second buffer.
  Schedule least(problem, packed_atoms(problem, 1), {1, 1, 1, 1}, 1);
  if (const Size needed = footprint(least); needed > budget.bytes) {
    throw Unsupported(prime_refusal(largest, needed, budget.bytes));
  }
  return least;
}

}  // namespace fftarena::fft::decomposed
