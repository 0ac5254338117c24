#pragma once

#include "impls/fk20/common/machine.hpp"

namespace fftarena::fk20 {

/// A program, made ready for a number of rows on a machine.
class Runner {
 public:
  Runner(Machine& machine, const Program& program, Size rows)
      : machine_(machine),
        rows_(rows),
        inputs_(program.inputs),
        outputs_(program.outputs),
        layers_(program.layers),
        summands_(machine.copy_of(program.summands)),
        sums_(machine.copy_of(program.sums)),
        products_(machine.copy_of(program.products)),
        scratch_(machine.allocate<Jacobian>(program.scratch_slots * rows)) {}

  void run(Rows input, Rows output) const {
    const Slots slots{input, output, {scratch_.get(), rows_}, inputs_, outputs_};
    for (const Layer& layer : layers_) {
      const Tasks tasks = machine_.tasks(layer.end - layer.begin, rows_);
      if (layer.multiplies) {
        machine_.run(ProductJob{tasks, slots, products_.get() + layer.begin});
      } else {
        machine_.run(SumJob{tasks, slots, sums_.get() + layer.begin, summands_.get()});
      }
    }
  }

 private:
  Machine& machine_;
  Size rows_;
  int inputs_;
  int outputs_;
  std::vector<Layer> layers_;
  Owned<Summand> summands_;
  Owned<Sum> sums_;
  Owned<Product> products_;
  Owned<Jacobian> scratch_;
};

}  // namespace fftarena::fk20
