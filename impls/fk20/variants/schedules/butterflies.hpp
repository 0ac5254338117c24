#pragma once

// The textbook stage: an inverse FFT by decimation in frequency, then a forward FFT by decimation
// in time. No permutation is needed between them, and the half to drop is in the odd slots. So the
// two middle levels merge into one, which also divides by the length.

#include "impls/fk20/kernels/arithmetic/multiplier.hpp"
#include "impls/fk20/kernels/arithmetic/roots.hpp"
#include "impls/fk20/kernels/rows.hpp"

namespace fftarena::kernels::fk20 {

struct Butterfly {
  int first;
  int second;
  /// An index into `Network::factors`.
  int factor;
};

struct Network {
  /// log2 of the length.
  int bits;

  [[nodiscard]] FK20_INLINE int length() const { return 1 << bits; }
  [[nodiscard]] FK20_INLINE int middle() const { return bits - 1; }
  [[nodiscard]] int levels() const { return 2 * bits - 1; }
  /// The butterflies of a level.
  [[nodiscard]] int width() const { return length() / 2; }

  [[nodiscard]] FK20_INLINE Butterfly butterfly(int level, int number) const {
    const int span_bits = level < middle() ? middle() - level : level - middle();
    const int k = number & ((1 << span_bits) - 1);
    const int power = k << (middle() - span_bits);
    const int factor = level < middle() ? -power & (length() - 1) : power;
    return {2 * number - k, 2 * number - k + (1 << span_bits),
            level == middle() ? length() : factor};
  }

  /// Which butterfly of a level reads and writes a slot.
  [[nodiscard]] int owner(int level, int slot) const {
    const int span_bits = level < middle() ? middle() - level : level - middle();
    return (slot >> (span_bits + 1) << span_bits) + (slot & ((1 << span_bits) - 1));
  }

  /// The powers of the root of unity, and then 1 / length.
  [[nodiscard]] std::vector<Multiplier> factors(int root) const {
    std::vector<Fr> scalars = roots_of_unity(root, length());
    scalars.push_back(small_scalar(length()).inverse());
    return {scalars.begin(), scalars.end()};
  }
};

/// Some consecutive butterflies of one level, in place, for all rows.
struct ButterflyKernel {
  Tasks tasks;
  Network network;
  Rows points;
  const Multiplier* factors;
  int level;
  int first_number;

  [[nodiscard]] Size items() const { return tasks.items(); }

  FK20_INLINE void operator()(Size item) const {
    const Size row = tasks.row(item);
    if (row >= tasks.rows) {
      return;
    }
    const Butterfly butterfly =
        network.butterfly(level, first_number + static_cast<int>(tasks.task(item)));
    Jacobian& a = *points.at(butterfly.first, row);
    Jacobian& b = *points.at(butterfly.second, row);
    if (level < network.middle()) {
      add_and_subtract(a, b);
    } else if (level == network.middle()) {
      b = a + b;
    }
    if (butterfly.factor != 0) {
      b = factors[butterfly.factor](b);
    }
    if (level > network.middle()) {
      add_and_subtract(a, b);
    } else if (level == network.middle()) {
      a = b;
    }
  }

 private:
  FK20_INLINE static void add_and_subtract(Jacobian& a, Jacobian& b) {
    const Jacobian sum = a + b;
    b = a + -b;
    a = sum;
  }
};

}  // namespace fftarena::kernels::fk20
