#pragma once

// Kernels with a team for each item. All are bound by the length of a team's chain of products.

#include "impls/fk20/kernels/device/team.hpp"
#include "impls/fk20/kernels/program_kernels.hpp"
#include "impls/fk20/kernels/table_kernels.hpp"
#include "impls/fk20/kernels/verification_kernels.hpp"

namespace fftarena::kernels::fk20 {

inline constexpr Size warp_teams = 32 / team_size;

/// The base of such a kernel. Spare teams in its last warp repeat its last item.
struct InTeams {};

/// One layer of a program whose scratch slots hold homogeneous points. Each warp has one task, and
/// spare teams in it repeat the last row.
struct TeamLayer : InTeams {
  Size tasks;
  Size rows;
  Slots slots;

  [[nodiscard]] Size items() const { return tasks * teams(); }
  [[nodiscard]] FK20_INLINE Size teams() const {
    return (rows + warp_teams - 1) / warp_teams * warp_teams;
  }

  [[nodiscard]] FK20_INLINE TeamPoint read(int slot, Size item) const {
    const Jacobian& point = at(slot, item);
    return is_scratch(slot) ? TeamPoint::of(reinterpret_cast<const Homogeneous&>(point))
                            : TeamPoint::of(point);
  }

  FK20_INLINE void write(int slot, Size item, const TeamPoint& point) const {
    if (is_scratch(slot)) {
      point.store(reinterpret_cast<Homogeneous&>(at(slot, item)));
    } else {
      point.store(at(slot, item));
    }
  }

 private:
  [[nodiscard]] FK20_INLINE bool is_scratch(int slot) const {
    return slot >= slots.inputs + slots.outputs;
  }
  [[nodiscard]] FK20_INLINE Jacobian& at(int slot, Size item) const {
    return *slots.at(slot, item % teams() < rows ? item % teams() : rows - 1);
  }
};

/// As SumKernel.
struct TeamSumKernel : TeamLayer {
  const Sum* sums;
  const Summand* summands;

  FK20_INLINE void operator()(Size item) const {
    const Sum sum = sums[item / teams()];
    TeamPoint total = TeamPoint::infinity();
    FFTARENA_LOOP
    for (int i = sum.begin; i < sum.end; ++i) {
      const Summand summand = summands[i];
      const TeamPoint term = read(summand.slot, item).turned(summand.turns);
      total = i == sum.begin ? term : total + term;
      FFTARENA_LOOP
      for (int j = 0; j < summand.doublings; ++j) {
        total = twice(total);
      }
    }
    write(sum.slot, item, total);
  }
};

/// As ProductKernel.
struct TeamProductKernel : TeamLayer {
  const Product* products;

  FK20_INLINE void operator()(Size item) const {
    const Product& product = products[item / teams()];
    // The odd multiples of the point, and of lambda times it.
    Array<Array<TeamPoint, Multiplier::entries>, 2> table;
    TeamPoint sum = read(product.source, item);
    const TeamPoint stride = twice(sum);
    FFTARENA_LOOP
    for (int i = 0; i < Multiplier::entries; ++i) {
      sum = i == 0 ? sum : sum + stride;
      table[0][i] = sum;
      table[1][i] = sum.turned(lambda_turns);
    }
    sum = TeamPoint::infinity();
    FFTARENA_LOOP
    for (int step = product.multiplier.steps() - 1; step >= 0; --step) {
      if (const int digit = product.multiplier.digit(step); digit != 0) {
        sum = sum + table[step % 2][(digit < 0 ? -digit : digit) / 2].negated_if(digit < 0);
      }
      if (step % 2 == 0 && step > 0) {
        sum = twice(sum);
      }
    }
    write(product.slot, item, sum);
  }
};

/// Multiplies each point by its weight, in signed windows of 4 bits.
struct WeighPointsKernel : InTeams {
  WeightedSum sum;
  Homogeneous* products;

  [[nodiscard]] Size items() const { return sum.count; }

  FK20_INLINE void operator()(Size item) const {
    constexpr Tables digits{nullptr, 4};
    const TeamPoint point = TeamPoint::of(sum.points[item]);
    Array<TeamPoint, 9> multiples;
    multiples[0] = TeamPoint::infinity();
    FFTARENA_LOOP
    for (int i = 1; i < 9; ++i) {
      multiples[i] = multiples[i - 1] + point;
    }
    TeamPoint product = multiples[0];
    FFTARENA_LOOP
    for (int window = sum.bits / digits.bits; window >= 0; --window) {
      const int digit = digits.digit(sum.weights[item].limbs, window);
      product = product + multiples[digit < 0 ? -digit : digit].negated_if(digit < 0);
      FFTARENA_LOOP
      for (int i = 0; i < digits.bits && window > 0; ++i) {
        product = twice(product);
      }
    }
    product.store(products[item]);
  }
};

/// Adds each of `count` points to the one whose index is its own modulo `kept`.
struct FoldKernel : InTeams {
  Homogeneous* points;
  Size count;
  Size kept;

  [[nodiscard]] Size items() const { return kept; }

  FK20_INLINE void operator()(Size item) const {
    TeamPoint sum = TeamPoint::of(points[item]);
    FFTARENA_LOOP
    for (Size first = kept; first < count; first += kept) {
      sum = sum +
            (first + item < count ? TeamPoint::of(points[first + item]) : TeamPoint::infinity());
    }
    sum.store(points[item]);
  }
};

}  // namespace fftarena::kernels::fk20
