#pragma once

// The host's fixed-base sums, with one sum in each lane.
//
// Each window's sum starts at T = (0, 2), whose order is 3. So it stays outside G1, and is never
// infinite, nor equal or opposite to a term. The multiple of T is subtracted at the end.

#include <ranges>

#include "impls/fk20/kernels/fixed_sums.hpp"
#include "impls/fk20/kernels/host/host_launcher.hpp"
#include "impls/fk20/kernels/lanes/lanes.hpp"

namespace fftarena::kernels::fk20 {

template <class Steps>
class LaneSums final : public FixedSums {
 public:
  LaneSums(Launcher& launcher, const Problem& problem, const Windows& windows,
           const Jacobian* points)
      : launcher_(dynamic_cast<HostLauncher&>(launcher)),
        problem_(problem),
        entries_(build_tables(launcher, problem, windows, points)),
        tables_{entries_.data<Affine>(), windows.bits},
        offset_(tables_.joined(std::vector(windows_, start_).data(), windows_)) {
    const Fp ratio = Element::radix_ratio();
    launcher_.for_each(entries_.bytes() / Size{sizeof(Fp)}, [&](Size i) {
      Fp& coordinate = entries_.data<Fp>()[i];
      coordinate = coordinate * ratio;
    });
  }

  void compute(const Fr* scalars, Jacobian* sums, Size rows) override {
    const Size count = problem_.length * rows;
    const Size groups = std::min(divide_up(batch_vectors, Size{windows_}),
                                 divide_up(count, Size{lane_count} * launcher_.context.threads()));
    const Size together = groups * lane_count;
    launcher_.for_each(divide_up(count, together), [&](Size task) {
      const Size first = task * together;
      compute_some(scalars, sums, rows, first, std::min(together, count - first));
    });
  }

 private:
  using Element = Lanes<Steps>;

  /// An inversion costs about as much as 10 additions. 128 of them take half a MiB.
  static constexpr Size batch_vectors = 128;

  /// One window of eight sums, with the addition that it waits for.
  struct Window {
    AffineOf<Element> sum;
    EachLane<const Affine*> terms{};
    LaneMask is_negative = 0;
    LaneMask is_idle = 0;
    Element run{};
    Element rise{};
    /// The product of the earlier additions' runs.
    Element before{};
  };

  void compute_some(const Fr* scalars, Jacobian* sums, Size rows, Size first, Size count) const {
    const Size groups = divide_up(count, Size{lane_count});
    std::vector<Window> windows(groups * windows_,
                                {{Element::constant(start_.x), Element::constant(start_.y)}});
    for (Size term = 0; term < problem_.cell; ++term) {
      for (Size i = 0; i < groups * lane_count; ++i) {
        // Spare lanes repeat the last sum.
        const Size sum = first + std::min(i, count - 1);
        choose_terms(&windows[i / lane_count * windows_], static_cast<int>(i % lane_count),
                     tables_.of(sum / rows * problem_.cell + term),
                     scalars[(sum % rows * problem_.cell + term) * problem_.length + sum / rows]);
      }
      add_terms(windows);
    }
    for (Size i = 0; i < count; i += lane_count) {
      const auto totals = joined(&windows[i / lane_count * windows_]);
      std::copy_n(totals.begin(), std::min<Size>(lane_count, count - i), sums + first + i);
    }
  }

  void choose_terms(Window* windows, int lane, const Affine* table, const Fr& scalar) const {
    const bool is_infinite = table->y.is_zero();
    for (int i = 0; i < windows_; ++i) {
      const int digit = is_infinite ? 0 : tables_.digit(scalar.limbs, i);
      const Affine* entry = windows[i].terms[lane] = table + std::max(std::abs(digit), 1) - 1;
      windows[i].is_negative |= (digit < 0 ? 1 : 0) << lane;
      windows[i].is_idle |= (digit == 0 ? 1 : 0) << lane;
      __builtin_prefetch(entry, 0, 2);
      __builtin_prefetch(&entry->y.limbs[Fp::count - 1], 0, 2);
    }
  }

  static Element gathered(const Window& window, Fp Affine::* coordinate) {
    EachLane<const Fp::Number*> places{};
    std::ranges::transform(window.terms, places.begin(),
                           [&](const Affine* term) { return &(term->*coordinate).limbs; });
    return Element::gather(places);
  }

  static void add_terms(std::vector<Window>& windows) {
    Element product = Element::one();
    for (Window& each : windows) {
      const Element y = gathered(each, &Affine::y);
      assign(each.rise, [&] { return select(each.is_negative, -y, y) - each.sum.y; });
      assign(each.run, [&] {
        return select(each.is_idle, Element::one(), gathered(each, &Affine::x) - each.sum.x);
      });
      each.before = product;
      assign(product, [&] { return each.before * each.run; });
    }
    Element inverse = product.inverse();
    for (Window& each : windows | std::views::reverse) {
      const Element slope = each.rise * (inverse * each.before);
      inverse = inverse * each.run;
      const Element x = square(slope) - twice(each.sum.x) - each.run;
      const Element y = slope * (each.sum.x - x) - each.sum.y;
      each.sum = {select(each.is_idle, each.sum.x, x), select(each.is_idle, each.sum.y, y)};
      each.is_negative = each.is_idle = 0;
    }
  }

  /// Saves copying 512 bytes. `make` must not read the place.
  static void assign(Element& place, const auto& make) { new (&place) Element(make()); }

  [[nodiscard]] EachLane<Jacobian> joined(const Window* windows) const {
    const auto& highest = windows[windows_ - 1].sum;
    JacobianOf<Element> total{highest.x, highest.y, Element::one()};
    for (int i = windows_ - 2; i >= 0; --i) {
      for (int bit = 0; bit < tables_.bits; ++bit) {
        total = twice(total);
      }
      total = add_mixed(total, windows[i].sum);
    }
    EachLane<Jacobian> totals = points_in(total);
    std::vector<std::array<EachLane<Fp>, 2>> coordinates;
    for (int lane = 0; lane < lane_count; ++lane) {
      if (totals[lane].is_infinite()) {
        std::vector<Affine> own(windows_);
        for (int i = 0; i < windows_; ++i) {
          if (std::ssize(coordinates) == i) {
            coordinates.push_back({windows[i].sum.x.elements(), windows[i].sum.y.elements()});
          }
          own[i] = {coordinates[i][0][lane], coordinates[i][1][lane]};
        }
        totals[lane] = tables_.joined(own.data(), windows_);
      }
      totals[lane] = totals[lane] + -offset_;
    }
    return totals;
  }

  HostLauncher& launcher_;
  Problem problem_;
  Buffer entries_;
  /// Its coordinates are times Element::radix_ratio().
  Tables tables_;
  int windows_ = tables_.windows();
  Affine start_{{}, twice(Fp::one())};
  Jacobian offset_;
};

template <class Steps>
std::unique_ptr<FixedSums> make_lane_sums(Launcher& launcher, const Problem& problem,
                                          const Windows& windows, const Jacobian* points) {
  return std::make_unique<LaneSums<Steps>>(launcher, problem, windows, points);
}

}  // namespace fftarena::kernels::fk20
