#pragma once

// Each kernel runs one layer of a program on all rows. Both are bound by multiplications in Fp.

#include "impls/fk20/kernels/circuit/program.hpp"
#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

struct Slots {
  Rows input;
  Rows output;
  Rows scratch;
  int inputs;
  int outputs;

  [[nodiscard]] FK20_INLINE Jacobian* at(int slot, Size row) const {
    if (slot < inputs) {
      return input.at(slot, row);
    }
    slot -= inputs;
    return slot < outputs ? output.at(slot, row) : scratch.at(slot - outputs, row);
  }
};

struct SumKernel {
  Tasks tasks;
  Slots slots;
  const Sum* sums;
  const Summand* summands;

  [[nodiscard]] Size items() const { return tasks.items(); }

  /// `PointType` has the layout of Jacobian, and the same operations.
  template <class PointType = Jacobian>
  FK20_INLINE void operator()(Size item) const {
    const Size row = tasks.row(item);
    if (row >= tasks.rows) {
      return;
    }
    const Sum sum = sums[tasks.task(item)];
    PointType total{};
    FFTARENA_LOOP
    for (int i = sum.begin; i < sum.end; ++i) {
      const Summand summand = summands[i];
      total = total + PointType{turned(load(slots.at(summand.slot, row)), summand.turns)};
      FFTARENA_LOOP
      for (int j = 0; j < summand.doublings; ++j) {
        total = twice(total);
      }
    }
    store<Jacobian>(slots.at(sum.slot, row), total);
  }
};

struct ProductKernel {
  Tasks tasks;
  Slots slots;
  const Product* products;

  [[nodiscard]] Size items() const { return tasks.items(); }

  FK20_INLINE void operator()(Size item) const {
    if (const Size row = tasks.row(item); row < tasks.rows) {
      const Product& product = products[tasks.task(item)];
      const Jacobian result = product.multiplier(load(slots.at(product.source, row)));
      store(slots.at(product.slot, row), result);
    }
  }
};

}  // namespace fftarena::kernels::fk20
