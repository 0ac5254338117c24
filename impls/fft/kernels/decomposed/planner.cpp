#include "impls/fft/kernels/decomposed/planner.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

// The cost model. A time is given in bytes: as many as would cross PCIe, each way, in that time.

/// What each row of a strided transfer costs besides its own bytes.
constexpr double row_cost = 64;
/// Rows past these lengths are not worth a larger chunk. A kernel uploads short rows well.
constexpr Size good_upload_row_bytes = kibibyte;
constexpr Size good_download_row_bytes = 32 * kibibyte;
/// No kernel helps downloads, so this share is added where their rows stall the copy engine.
constexpr double stall_share = 0.4;
/// Launches and events.
constexpr double chunk_cost = 128 * kibibyte;
/// The share of one chunk that is lost while a pass's pipeline fills and drains.
constexpr double ramp_share = 0.6;
/// The cost of using one direction at a time, relative to using both at once.
constexpr double serial_factor = 1.3;
/// With two slots, one direction waits while a chunk is computed.
constexpr double two_slot_factor = 1.1;
/// Kernels hide behind transfers, so they count only enough to break ties.
constexpr double kernel_share = 0.005;

/// One chunk goes up, one is computed and one comes down; the fourth absorbs jitter.
constexpr int full_slots = 4;

double data_bytes(const Transform& transform) {
  return static_cast<double>(transform.output().count() * transform.output().element_bytes);
}

bool download_stalls(const ChunkedPass& pass, const Transform& transform) {
  const Transfer download = pass.download(0);
  const Size element_bytes = download.element_bytes(transform);
  const Rows rows(download.axes);
  return !rows.repeats.empty() &&
         stalls_copy_engine(rows.length * element_bytes,
                            rows.repeats.back().out_stride * element_bytes);
}

double cost(const Transform& transform, const Schedule& schedule) {
  const auto element = static_cast<double>(transform.complex_bytes());
  const auto rows = [&](Size length) {
    return row_cost / 2 / (static_cast<double>(length) * element);
  };
  const double overlap_factor = schedule.slots == 2 ? two_slot_factor : 1;
  double total = 0;
  for (const ChunkedPass& pass : schedule.passes) {
    const bool overlapped = schedule.slots > 1 && pass.chunks() > 1;
    const int kernels = static_cast<int>(pass.moves_before()) +
                        static_cast<int>(pass.moves_after()) +
                        static_cast<int>(pass.has_twiddles());
    total += data_bytes(transform) * (overlapped ? overlap_factor : serial_factor) *
             (1 + rows(pass.source_row()) + rows(pass.target_row()) + kernels * kernel_share +
              (download_stalls(pass, transform) ? stall_share : 0));
    total += chunk_cost * static_cast<double>(pass.chunks());
    total += overlapped ? ramp_share * static_cast<double>(pass.chunk_elements()) * element : 0;
  }
  return total;
}

/// Whether an axis is the one that a real transform halves, and that is never split.
bool is_halved(const Transform& transform, std::size_t axis) {
  return transform.is_real && axis + 1 == transform.axes.size();
}

std::array<Size, 3> padded_lengths(const Transform& transform) {
  std::array<Size, 3> lengths{1, 1, 1};
  std::ranges::copy(transform.lengths(), lengths.begin());
  if (const std::size_t last = transform.axes.size() - 1; is_halved(transform, last)) {
    lengths[last] = lengths[last] / 2 + 1;
  }
  return lengths;
}

/// The factors that cannot be split, with their axes: a halved axis, and then the primes from the
/// largest.
std::vector<std::pair<Size, std::size_t>> atoms(const Transform& transform) {
  const auto lengths = padded_lengths(transform);
  std::vector<std::pair<Size, std::size_t>> all;
  for (std::size_t axis = 0; axis < transform.axes.size(); ++axis) {
    for (const Size atom :
         is_halved(transform, axis) ? std::vector{lengths[axis]} : prime_factors(lengths[axis])) {
      all.emplace_back(atom, axis);
    }
  }
  std::ranges::sort(all, std::greater<>(), [&](const auto& atom) {
    return std::pair(is_halved(transform, atom.second), atom);
  });
  return all;
}

Size points_of(const std::array<Size, 3>& factors) {
  return factors[0] * factors[1] * factors[2];
}

/// Every way to use two passes with at most one axis split between them.
void add_two_pass_splits(const Transform& transform, std::vector<Factors>& splits) {
  const auto lengths = padded_lengths(transform);
  for (unsigned early = 0; early < 8; ++early) {
    Factors whole(2, {1, 1, 1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      whole[(early >> axis & 1U) != 0 ? 0 : 1][axis] = lengths[axis];
    }
    for (std::size_t axis = 0; axis < transform.axes.size(); ++axis) {
      for (const Size first : divisors(lengths[axis])) {
        Factors split = whole;
        split[0][axis] = first;
        split[1][axis] = lengths[axis] / first;
        const std::size_t last = transform.axes.size() - 1;
        const bool suits_reals =
            !is_halved(transform, last) || split[transform.is_real_to_complex() ? 1 : 0][last] == 1;
        if (suits_reals && points_of(split[0]) > 1 && points_of(split[1]) > 1) {
          splits.push_back(std::move(split));
        }
      }
    }
  }
}

/// Any number of passes: each atom joins the first pass with room for it.
Factors packed_atoms(const Transform& transform, Size points_in_a_pass) {
  Factors factors;
  for (const auto& item : atoms(transform)) {
    auto pass = std::ranges::find_if(
        factors, [&](const auto& row) { return points_of(row) <= points_in_a_pass / item.first; });
    if (pass == factors.end()) {
      pass = factors.insert(pass, {1, 1, 1});
    }
    (*pass)[item.second] *= item.first;
  }
  factors.resize(std::max<std::size_t>(factors.size(), 1), {1, 1, 1});
  if (transform.is_complex_to_real()) {
    std::ranges::reverse(factors);
  }
  return factors;
}

/// `capacity` is in elements, and at least the largest atom.
Schedule cheapest(const Transform& transform, const Budget& budget, int slots, Size capacity) {
  // The size at which the cost of many chunks and the cost of a large one balance.
  const auto balanced =
      static_cast<Size>(std::sqrt(data_bytes(transform) * chunk_cost / ramp_share));
  const Size usual = budget.tuning.chunk_bytes > 0 ? budget.tuning.chunk_bytes : balanced;
  const ChunkedPass::ChunkSize size{
      .usual = slots > 1 ? usual / transform.complex_bytes() : capacity,
      .capacity = capacity,
      .good_source_row = good_upload_row_bytes / transform.complex_bytes(),
      .good_target_row = good_download_row_bytes / transform.complex_bytes()};

  std::vector<Factors> splits;
  for (Size row = 1; row <= size.good_target_row; row *= 4) {
    splits.push_back(packed_atoms(transform, capacity / row));
  }
  add_two_pass_splits(transform, splits);
  std::erase_if(splits, [&](const Factors& factors) {
    return std::ranges::any_of(factors, [&](const auto& row) { return points_of(row) > capacity; });
  });
  std::ranges::sort(splits);
  splits.erase(std::unique(splits.begin(), splits.end()), splits.end());

  std::vector<double> costs(splits.size());
  std::ranges::transform(splits, costs.begin(), [&](const Factors& factors) {
    return cost(transform, Schedule(transform, factors, size, slots));
  });
  return {transform, splits[std::ranges::min_element(costs) - costs.begin()], size, slots};
}

std::string prime_refusal(Size prime, Size needed, Size bytes) {
  return fmt::format("one transform of the prime length {} needs {}, and {} is allowed", prime,
                     format_bytes(needed), format_bytes(bytes));
}

}  // namespace

void check_largest_prime(const Transform& transform, Size max_device_bytes) {
  const Size prime = largest_prime_factor(transform.axes);
  const Size allowed = std::min(max_device_bytes > 0 ? max_device_bytes : INT64_MAX,
                                Reorder::max_elements * transform.complex_bytes());
  if (prime * transform.complex_bytes() > allowed) {
    throw Unsupported(prime_refusal(prime, prime * transform.complex_bytes(), allowed));
  }
}

Schedule plan_schedule(const Transform& transform, const Budget& budget) {
  Size largest = 1;
  for (const auto& atom : atoms(transform)) {
    largest = std::max(largest, atom.first);
  }
  const Size room = budget.bytes - budget.headroom;
  const auto footprint = [&](const Schedule& schedule) {
    return schedule.all_buffer_bytes() + budget.extra_bytes(schedule);
  };

  std::optional<Schedule> best;
  const auto asked = static_cast<int>(budget.tuning.slots);
  for (const int slots : asked > 0 ? std::vector{asked} : std::vector{full_slots, 2, 1}) {
    // Shrinks the chunks until the schedule fits. Asking for `extra_bytes` may be slow.
    Size capacity = std::min(room / slots / transform.complex_bytes(), Reorder::max_elements);
    while (capacity >= largest) {
      Schedule schedule = cheapest(transform, budget, slots, capacity);
      if (best && cost(transform, schedule) >= cost(transform, *best)) {
        break;
      }
      if (schedule.all_buffer_bytes() <= room && footprint(schedule) <= room) {
        best = std::move(schedule);
        break;
      }
      capacity = std::min(capacity, schedule.buffer_bytes / transform.complex_bytes()) * 3 / 4;
    }
  }
  if (best) {
    // The kept part takes all that is left, so it leaves the headroom free a second time.
    const Size limit = budget.tuning.kept_bytes != 0 ? budget.tuning.kept_bytes : INT64_MAX;
    const Size spare = std::min(room - budget.headroom - footprint(*best), limit);
    best->kept_elements =
        std::clamp<Size>(spare / transform.complex_bytes(), 0, best->keepable_elements);
    return *best;
  }

  if (transform.is_real) {
    throw Unsupported("the budget cannot hold the last axis");
  }
  // One prime a pass and one transform a chunk, which needs no second buffer.
  Schedule least(transform, packed_atoms(transform, 1), {1, 1, 1, 1}, 1);
  if (const Size needed = footprint(least); needed > budget.bytes) {
    throw Unsupported(prime_refusal(largest, needed, budget.bytes));
  }
  return least;
}

}  // namespace fftarena::kernels::fft::decomposed
