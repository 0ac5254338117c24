#pragma once

#include "impls/fk20/kernels/launcher.hpp"

namespace fftarena::kernels::fk20 {

/// A program in the backend's memory. It runs with one kernel for each layer.
class ProgramRunner {
 public:
  ProgramRunner(Launcher& launcher, const Program& program)
      : launcher_(launcher),
        inputs_(program.inputs),
        outputs_(program.outputs),
        scratch_slots_(program.scratch_slots),
        layers_(program.layers),
        summands_(Buffer::copy_of(launcher.context, program.summands)),
        sums_(Buffer::copy_of(launcher.context, program.sums)),
        products_(Buffer::copy_of(launcher.context, program.products)) {}

  [[nodiscard]] Size scratch_bytes(Size rows) const {
    return bytes_for<Jacobian>(scratch_slots_ * rows);
  }

  void run(Rows input, Rows output, const Buffer& scratch, Size rows) const {
    const Slots slots{input, output, {scratch.data<Jacobian>(), rows}, inputs_, outputs_};
    std::vector<Kernel> kernels;
    for (const Layer& layer : layers_) {
      const Tasks tasks = launcher_.tasks(layer.end - layer.begin, rows);
      if (layer.multiplies) {
        kernels.emplace_back(ProductKernel{tasks, slots, products_.data<Product>() + layer.begin});
      } else {
        kernels.emplace_back(
            SumKernel{tasks, slots, sums_.data<Sum>() + layer.begin, summands_.data<Summand>()});
      }
    }
    launcher_.run_layers(kernels);
  }

 private:
  Launcher& launcher_;
  int inputs_;
  int outputs_;
  int scratch_slots_;
  std::vector<Layer> layers_;
  Buffer summands_;
  Buffer sums_;
  Buffer products_;
};

}  // namespace fftarena::kernels::fk20
