#include "impls/fk20/common/pipeline.hpp"

#include <algorithm>

#include "impls/fk20/common/runner.hpp"
#include "impls/fk20/common/scalar_fft.hpp"
#include "impls/fk20/common/stage_circuit.hpp"

namespace fftarena::fk20 {
namespace {

constexpr Size point_bytes = sizeof(Jacobian);
static_assert(sizeof(Point) == sizeof(Jacobian));

/// At most one row's work areas.
Size row_bytes(const Problem& problem, int bits) {
  // The stage's circuit is at its widest beside its products, and grows a little with the length.
  const Size stage = 2 * problem.length * log2_of(problem.length) * point_bytes;
  if (problem.operation == Operation::stage) {
    return stage;
  }
  return stage + (Tables{nullptr, bits}.windows() + 2) * problem.length * point_bytes +
         3 * problem.coefficients() * scalar_bytes;
}

/// The problem for one of the equal groups that take turns.
Problem group_of(Problem problem, const Resources& resources) {
  const Size most =
      std::max<Size>(1, resources.work_bytes / row_bytes(problem, resources.sums.bits));
  problem.rows = divide_up(problem.rows, divide_up(problem.rows, most));
  return problem;
}

/// The transforms of the setup's powers, as [position][term]. Term i transforms the powers
/// n - l - 1 - i - m l, for m < length / 2 - 1.
Owned<Jacobian> transformed_setup(Machine& machine, const Problem& problem, const Setup& setup) {
  const Size count = problem.coefficients();
  std::vector<Jacobian> powers(count);
  for (Size i = 0; i < count - problem.cell; ++i) {
    powers[i] = std::bit_cast<Jacobian>(setup.powers[count - problem.cell - 1 - i]);
  }
  const Owned<Jacobian> input = machine.copy_of(powers);
  Owned<Jacobian> output = machine.allocate<Jacobian>(2 * count);
  const Runner dft(machine, Program(padded_dft_circuit(problem.length, problem.root)),
                   problem.cell);
  dft.run({input.get(), problem.cell}, {output.get(), problem.cell});
  machine.wait();
  return output;
}

/// From coefficients to the stage's input.
class Toeplitz {
 public:
  Toeplitz(Machine& machine, const Problem& group, const Setup& setup, const SumMethod& method)
      : machine_(machine),
        group_(group),
        sums_(method.make(machine, group, method.bits,
                          transformed_setup(machine, group, setup).get())),
        fft_(machine, roots_of_unity(group.root, group.length)),
        spectra_(machine.allocate<Fr>(2 * group.rows * group.coefficients())),
        points_(machine.allocate<Jacobian>(group.rows * group.length)) {}

  Rows multiply(const Fr* coefficients) const {
    machine_.in_phase("spectra", [&] {
      const CirculantJob job{coefficients, spectra_.get(), log2_of(group_.length),
                             log2_of(group_.cell), group_.rows};
      machine_.run(job);
      fft_.from_bit_reversed(spectra_.get(), job.items());
    });
    machine_.in_phase("sums", [&] { sums_->compute(spectra_.get(), points_.get()); });
    return {points_.get(), group_.rows};
  }

 private:
  Machine& machine_;
  Problem group_;
  std::unique_ptr<FixedSums> sums_;
  ScalarFft fft_;
  Owned<Fr> spectra_;
  Owned<Jacobian> points_;
};

/// A blob is its polynomial's values in bit-reversed order. The second half of its cells is the
/// same for that polynomial at W X, where W is a square root of their root of unity.
class BlobCoder {
 public:
  BlobCoder(Machine& machine, Size rows)
      : machine_(machine),
        rows_(rows),
        count_(rows * blob::elements),
        forward_(machine, roots(false)),
        backward_(machine, roots(true)),
        twists_(machine.copy_of(roots_of_unity(blob::root, 2 * blob::elements))),
        values_(machine.allocate<Fr>(count_)),
        proofs_(machine.allocate<Jacobian>(rows * blob::proofs)) {}

  /// Returns the coefficients, which last until `write_cells`.
  const Fr* read(const Fr* blobs, Fr* output) const {
    machine_.run(ReadBlobsJob{blobs, output, values_.get(), scale_, rows_});
    backward_.from_bit_reversed(values_.get(), count_);
    return values_.get();
  }

  void write_cells(Fr* output) const {
    machine_.run(ScaleJob{values_.get(), count_, twists_.get(), blob::elements});
    forward_.to_bit_reversed(values_.get(), count_);
    machine_.run(WriteCellsJob{values_.get(), output, rows_});
  }

  [[nodiscard]] Rows proofs() const { return {proofs_.get(), rows_}; }
  void write_proofs(Fr* output) const { machine_.run(WriteProofsJob{proofs(), output, rows_}); }

 private:
  static std::vector<Fr> roots(bool backwards) {
    std::vector<Fr> powers = roots_of_unity(blob::root, blob::elements);
    if (backwards) {
      std::reverse(powers.begin() + 1, powers.end());
    }
    return powers;
  }

  Machine& machine_;
  Size rows_;
  Size count_;
  Fr scale_ = small_scalar(blob::elements).inverse();
  ScalarFft forward_;
  ScalarFft backward_;
  Owned<Fr> twists_;
  Owned<Fr> values_;
  Owned<Jacobian> proofs_;
};

class Pipeline final : public Plan {
 public:
  Pipeline(const Problem& problem, const Setup& setup, std::unique_ptr<Machine> machine,
           const Resources& resources)
      : problem_(problem),
        group_(group_of(problem, resources)),
        machine_(std::move(machine)),
        stage_(*machine_, Program(stage_circuit(problem.length, problem.root)), group_.rows) {
    if (problem.operation != Operation::stage) {
      toeplitz_ = std::make_unique<Toeplitz>(*machine_, group_, setup, resources.sums);
      metrics_ = {{"window_bits", resources.sums.bits},
                  {"table_bytes", table_bytes(problem, resources.sums.bits)}};
    }
    if (problem.operation == Operation::blobs) {
      coder_ = std::make_unique<BlobCoder>(*machine_, group_.rows);
    }
  }

  void execute(const Buffers& buffers) override {
    const Size before = machine_->launches();
    for (Size first = 0; first < problem_.rows; first += group_.rows) {
      // The last group overlaps the one before it, so that all have one size.
      execute_group(buffers, std::min(first, problem_.rows - group_.rows));
    }
    if (const Size launches = machine_->launches() - before; launches > 0) {
      metrics_["launches"] = static_cast<double>(launches);
    }
  }

  Numbers execute_in_phases(const Buffers& buffers) override {
    if (problem_.operation == Operation::stage) {
      return {};
    }
    return machine_->time_phases([&] { execute(buffers); });
  }

  [[nodiscard]] Numbers metrics() const override { return metrics_; }

 private:
  void execute_group(const Buffers& buffers, Size first) {
    const auto rows_in = [&](const void* points) {
      // A program never writes its input.
      return Rows{static_cast<Jacobian*>(const_cast<void*>(points)) + first, problem_.rows};
    };
    const auto run_stage = [&](Rows input, Rows output) {
      machine_->in_phase("stage", [&] { stage_.run(input, output); });
    };
    if (problem_.operation == Operation::stage) {
      run_stage(rows_in(buffers.input), rows_in(buffers.output));
      return;
    }
    const Fr* scalars = static_cast<const Fr*>(buffers.input) + first * problem_.coefficients();
    if (problem_.operation == Operation::proofs) {
      run_stage(toeplitz_->multiply(scalars), rows_in(buffers.output));
      return;
    }
    Fr* output = static_cast<Fr*>(buffers.output) + first * output_elements;
    machine_->in_phase("cells", [&] { scalars = coder_->read(scalars, output); });
    run_stage(toeplitz_->multiply(scalars), coder_->proofs());
    machine_->in_phase("compress", [&] { coder_->write_proofs(output); });
    machine_->in_phase("cells", [&] { coder_->write_cells(output); });
  }

  const Problem& problem_;
  Problem group_;
  std::unique_ptr<Machine> machine_;
  Runner stage_;
  std::unique_ptr<Toeplitz> toeplitz_;
  std::unique_ptr<BlobCoder> coder_;
  Numbers metrics_;
};

}  // namespace

Size pipeline_bytes(const Problem& problem, const Resources& resources) {
  const Size work = group_of(problem, resources).rows * row_bytes(problem, resources.sums.bits);
  // The stage has at most 8 products for each position.
  const Size program = 8 * problem.length * Size{sizeof(Product)} + mebibyte;
  if (problem.operation == Operation::stage) {
    return work + program;
  }
  // The setup's transform has an input, an output and two layers.
  return work + program + table_bytes(problem, resources.sums.bits) +
         7 * problem.coefficients() * point_bytes;
}

std::unique_ptr<Plan> make_pipeline(const Problem& problem, const Setup& setup,
                                    std::unique_ptr<Machine> machine, const Resources& resources) {
  return std::make_unique<Pipeline>(problem, setup, std::move(machine), resources);
}

}  // namespace fftarena::fk20
