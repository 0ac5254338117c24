#pragma once

#include "impls/fk20/kernels/arithmetic/multiplier.hpp"
#include "impls/fk20/kernels/circuit/circuit.hpp"

namespace fftarena::kernels::fk20 {

// A slot holds one point for each row. The inputs' slots come first, then the outputs', then
// scratch.

/// One step of Horner's rule: add a slot's point times (-lambda)^turns, then double the sum.
struct Summand {
  int slot;
  std::int16_t turns;
  std::int16_t doublings;
};

struct Sum {
  int slot;
  /// A range of the summands.
  int begin;
  int end;
};

struct Product {
  int slot;
  int source;
  Multiplier multiplier;
};

/// A range of the sums or of the products, of which none depends on another.
struct Layer {
  bool multiplies;
  int begin;
  int end;
};

/// A circuit in the order of its execution, with nothing that its outputs do not need.
struct Program {
  explicit Program(const Circuit& circuit);

  int inputs;
  int outputs;
  int scratch_slots = 0;
  std::vector<Summand> summands;
  std::vector<Sum> sums;
  std::vector<Product> products;
  std::vector<Layer> layers;
};

}  // namespace fftarena::kernels::fk20
