// The host's fixed-base sums. Their additions are affine, in batches.

#include "impls/fk20/kernels/fixed_sums.hpp"
#include "impls/fk20/kernels/host/affine_batch.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"

namespace fftarena::kernels::fk20 {
namespace {

class BatchedSums final : public FixedSums {
 public:
  BatchedSums(Launcher& launcher, const Problem& problem, const Windows& windows,
              const Jacobian* points)
      : launcher_(dynamic_cast<HostLauncher&>(launcher)),
        problem_(problem),
        entries_(build_tables(launcher, problem, windows, points)),
        tables_{entries_.data<Affine>(), windows.bits} {}

  void compute(const Fr* scalars, Jacobian* sums, Size rows) override {
    const Size count = problem_.length * rows;
    const Size together = std::min(divide_up(batch_additions, Size{tables_.windows()}),
                                   divide_up(count, Size{launcher_.context.threads()}));
    launcher_.for_each(divide_up(count, together), [&](Size task) {
      const Size first = task * together;
      compute_some(scalars, sums, rows, first, std::min(together, count - first));
    });
  }

 private:
  /// An inversion costs about 55 products. With more additions, their sums would leave the L1 cache
  /// for little gain.
  static constexpr Size batch_additions = 512;

  /// A batch adds one term to each window of `count` sums, from `first` on.
  void compute_some(const Fr* scalars, Jacobian* sums, Size rows, Size first, Size count) const {
    const int windows = tables_.windows();
    std::vector<Affine> partial(count * windows);
    std::vector<int> digits(partial.size());
    AffineBatch batch;
    for (Size term = 0; term < problem_.cell; ++term) {
      const auto table_of = [&](Size i) {
        return tables_.of((first + i) / rows * problem_.cell + term);
      };
      for (Size i = 0; i < count; ++i) {
        const Size row = (first + i) % rows;
        const Fr& scalar =
            scalars[(row * problem_.cell + term) * problem_.length + (first + i) / rows];
        const Affine* table = table_of(i);
        for (int window = 0; window < windows; ++window) {
          const int digit = digits[i * windows + window] = tables_.digit(scalar.limbs, window);
          const Affine& entry = table[std::max(std::abs(digit), 1) - 1];
          __builtin_prefetch(&entry, 0, 2);
          __builtin_prefetch(&entry.y.limbs[Fp::count - 1], 0, 2);
        }
      }
      for (Size i = 0; i < count; ++i) {
        const Affine* table = table_of(i);
        for (Size j = i * windows; j < (i + 1) * windows; ++j) {
          if (digits[j] != 0) {
            batch.add(partial[j], table[std::abs(digits[j]) - 1], digits[j] < 0);
          }
        }
      }
      batch.finish();
    }
    for (Size i = 0; i < count; ++i) {
      sums[first + i] = tables_.joined(&partial[i * windows], windows);
    }
  }

  HostLauncher& launcher_;
  Problem problem_;
  Buffer entries_;
  Tables tables_;
};

}  // namespace

std::unique_ptr<FixedSums> make_batched_sums(Launcher& launcher, const Problem& problem,
                                             const Windows& windows, const Jacobian* points) {
  return std::make_unique<BatchedSums>(launcher, problem, windows, points);
}

}  // namespace fftarena::kernels::fk20
