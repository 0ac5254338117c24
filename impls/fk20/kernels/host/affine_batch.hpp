#pragma once

#include <vector>

#include "impls/fk20/kernels/arithmetic/curve.hpp"

namespace fftarena::kernels::fk20 {

/// Additions of affine points that share one inversion, so that each takes 6 products.
class AffineBatch {
 public:
  /// Adds `term` to `sum`, or subtracts it, by the end of the next `finish`. Until then, no other
  /// addition may use `sum` or change `term`.
  void add(Affine& sum, const Affine& term, bool subtracts = false) {
    if (term.y.is_zero()) {
      return;
    }
    if (sum.y.is_zero()) {
      sum = {term.x, subtracts ? -term.y : term.y};
      return;
    }
    const Fp run = term.x - sum.x;
    if (run.is_zero()) {
      const bool doubles = (subtracts ? sum.y + term.y : sum.y - term.y).is_zero();
      sum = doubles ? to_affine(twice(Jacobian{sum.x, sum.y, Fp::one()})) : Affine{};
      return;
    }
    pending_.push_back({&sum, &term, subtracts, product_});
    product_ = product_ * run;
  }

  void finish() {
    Fp inverse = pending_.empty() ? product_ : product_.inverse();
    for (; !pending_.empty(); pending_.pop_back()) {
      const auto& [sum, term, subtracts, before] = pending_.back();
      const Fp reciprocal = inverse * before;
      inverse = inverse * (term->x - sum->x);
      // The chord's slope is negated in a subtraction, which saves negating the term.
      const Fp slope = (subtracts ? term->y + sum->y : term->y - sum->y) * reciprocal;
      const Fp x = square(slope) - term->x - sum->x;
      const Fp rise = slope * (subtracts ? x - sum->x : sum->x - x);
      *sum = {x, rise - sum->y};
    }
    product_ = Fp::one();
  }

 private:
  struct Addition {
    Affine* sum;
    const Affine* term;
    bool subtracts;
    /// The product of the earlier additions' denominators.
    Fp before;
  };

  std::vector<Addition> pending_;
  Fp product_ = Fp::one();
};

}  // namespace fftarena::kernels::fk20
