// The host's weighted sums, by Pippenger's method. A task takes one window of one sum.

#include <numeric>

#include "impls/fk20/kernels/host/affine_batch.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"

namespace fftarena::kernels::fk20 {
namespace {

/// The width with the fewest products: 6 for a point, and 27 for a bucket.
int best_bits(const WeightedSum& sum) {
  const auto cost = [&](int bits) {
    return (sum.bits / bits + 1) * (6 * sum.count + (Size{27} << (bits - 1)));
  };
  int bits = 2;
  for (int other = 3; other <= 16; ++other) {
    bits = cost(other) < cost(bits) ? other : bits;
  }
  return bits;
}

Jacobian window_sum(const WeightedSum& sum, const Tables& digits, int window) {
  // Bucket b is the points whose digit is b or -b. It ends at ends[b], once they are sorted.
  const auto digit_of = [&](Size i) { return digits.digit(sum.weights[i].limbs, window); };
  const int buckets = 1 << (digits.bits - 1);
  std::vector<Size> ends(buckets + 2);
  for (Size i = 0; i < sum.count; ++i) {
    ++ends[std::abs(digit_of(i)) + 1];
  }
  const Size largest = *std::max_element(ends.begin() + 2, ends.end());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Affine> sorted(sum.count);
  for (Size i = 0; i < sum.count; ++i) {
    const int digit = digit_of(i);
    const Affine& point = sum.points[i];
    sorted[ends[std::abs(digit)]++] = {point.x, digit < 0 ? -point.y : point.y};
  }
  AffineBatch batch;
  for (Size stride = 1; stride < largest; stride *= 2) {
    for (int bucket = 1; bucket <= buckets; ++bucket) {
      for (Size i = ends[bucket - 1]; i + stride < ends[bucket]; i += 2 * stride) {
        batch.add(sorted[i], sorted[i + stride]);
      }
    }
    batch.finish();
  }
  Jacobian higher{};
  Jacobian total{};
  for (int bucket = buckets; bucket > 0; --bucket) {
    higher = ends[bucket - 1] < ends[bucket] ? higher + sorted[ends[bucket - 1]] : higher;
    total = total + higher;
  }
  return total;
}

}  // namespace

std::vector<Jacobian> HostLauncher::weighted_sums(std::span<const WeightedSum> sums,
                                                  void* /*scratch*/) {
  struct Task {
    const WeightedSum* sum;
    Tables digits;
    int window;
  };
  std::vector<Task> all;
  for (const WeightedSum& sum : sums) {
    const Tables digits{nullptr, best_bits(sum)};
    for (int window = 0; window <= sum.bits / digits.bits; ++window) {
      all.push_back({&sum, digits, window});
    }
  }
  std::vector<Jacobian> windows(all.size());
  for_each(std::ssize(all),
           [&](Size i) { windows[i] = window_sum(*all[i].sum, all[i].digits, all[i].window); });
  std::vector<Jacobian> totals;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i + 1 == all.size() || all[i + 1].window == 0) {
      totals.push_back(all[i].digits.joined(&windows[i - all[i].window], all[i].window + 1));
    }
  }
  return totals;
}

}  // namespace fftarena::kernels::fk20
