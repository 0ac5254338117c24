#include "impls/fk20/kernels/pipeline.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "impls/fk20/kernels/blob_coder.hpp"
#include "impls/fk20/kernels/circuit/stage_circuit.hpp"
#include "impls/fk20/kernels/program_runner.hpp"
#include "impls/fk20/kernels/recovery.hpp"
#include "impls/fk20/kernels/setup.hpp"

namespace fftarena::kernels::fk20 {
namespace {

/// An upper bound on the workspace for a group of rows.
Size group_bytes(Problem problem, const Windows& windows, Size rows) {
  problem.rows = rows;
  // The stage's widest layer is next to its products, and has fewer than 2 L log2 L nodes.
  const Size stage = bytes_for<Jacobian>(2 * problem.length * log2_of(problem.length) * rows);
  if (problem.operation == FFTARENA_FK20_STAGE) {
    return stage;
  }
  const Size shared = stage + bytes_for<Jacobian>(2 * problem.length * rows) +
                      bytes_for<Fr>(3 * problem.coefficients() * rows);
  if (problem.backend == FFTARENA_HOST) {
    return shared +
           bytes_for<Jacobian>(Tables{nullptr, windows.bits}.windows() * problem.length * rows);
  }
  const Size staged = problem.operation == FFTARENA_FK20_BLOBS ? output_elements * rows : 0;
  return shared + device_sums_bytes(problem, windows) + bytes_for<Fr>(staged);
}

/// The size of the fewest equal groups that cover `rows`.
Size equal_group(Size rows, Size max_group) {
  return divide_up(rows, divide_up(rows, max_group));
}

Buffer arranged_powers(Launcher& launcher, const Problem& problem, const void* setup) {
  const Size count = problem.coefficients();
  const Buffer powers = read_powers(launcher, setup, count);
  Buffer points(launcher.context, bytes_for<Jacobian>(count));
  launcher.run(
      ArrangePowersKernel{powers.data<Affine>(), points.data<Jacobian>(), count, problem.cell});
  launcher.context.synchronize();
  return points;
}

/// The FFTs of the setup's powers, as [position][term]. With n coefficients and l terms, term i
/// transforms the powers n - l - 1 - i - m l, for m < length / 2 - 1.
Buffer transformed_setup(Launcher& launcher, const Problem& problem, const void* setup) {
  const Buffer input = arranged_powers(launcher, problem, setup);
  Buffer output(launcher.context, 2 * input.bytes());
  const ProgramRunner dft(launcher, Program(padded_dft_circuit(problem.length, problem.root)));
  const Buffer scratch(launcher.context, dft.scratch_bytes(problem.cell));
  dft.run({input.data<Jacobian>(), problem.cell}, {output.data<Jacobian>(), problem.cell}, scratch,
          problem.cell);
  launcher.context.synchronize();
  return output;
}

/// The Toeplitz products up to their inverse FFT: from coefficients to the stage's input.
class Toeplitz {
 public:
  Toeplitz(Launcher& launcher, const Problem& group, const void* setup, const Config& config)
      : launcher_(launcher),
        group_(group),
        sums_(config.make_sums(launcher, group, config.windows,
                               transformed_setup(launcher, group, setup).data<Jacobian>())),
        fft_(launcher, roots_of_unity(group.root, group.length)),
        spectra_(Buffer::scratch(launcher.context,
                                 bytes_for<Fr>(2 * group.rows * group.coefficients()))),
        points_(Buffer::scratch(launcher.context, bytes_for<Jacobian>(group.rows * group.length))) {
  }

  void take(const Fr* coefficients, Size rows, InvalidIndex invalid) const {
    launcher_.context.in_phase("spectra", [&] {
      const CirculantKernel kernel{
          coefficients, spectra_.data<Fr>(), log2_of(group_.length), log2_of(group_.cell), rows,
          invalid};
      launcher_.run(kernel);
      fft_.from_bit_reversed(kernel.columns, kernel.items());
    });
  }

  /// Of the coefficients from `take`.
  [[nodiscard]] Rows multiply(Size rows) const {
    launcher_.context.in_phase(
        "sums", [&] { sums_->compute(spectra_.data<Fr>(), points_.data<Jacobian>(), rows); });
    return {points_.data<Jacobian>(), rows};
  }

  /// Twice the coefficients of a group, which are free from `multiply` to the next `take`.
  [[nodiscard]] Fr* spare_scalars() const { return spectra_.data<Fr>(); }

 private:
  Launcher& launcher_;
  Problem group_;
  std::unique_ptr<FixedSums> sums_;
  ScalarFft fft_;
  Buffer spectra_;
  Buffer points_;
};

class GroupedPipeline final : public Pipeline {
 public:
  GroupedPipeline(const Problem& given, const void* setup, std::unique_ptr<Launcher> launcher,
                  const Config& config)
      : Pipeline(given),
        group_rows_(config.group_rows),
        launcher_(std::move(launcher)),
        invalid_(launcher_->context),
        stage_(*launcher_, Program(stage_circuit(problem.length, problem.root))),
        stage_scratch_(Buffer::scratch(launcher_->context, stage_.scratch_bytes(group_rows_))) {
    if (problem.operation != FFTARENA_FK20_STAGE) {
      Problem group = problem;
      group.rows = group_rows_;
      toeplitz_ = std::make_unique<Toeplitz>(*launcher_, group, setup, config);
      metrics_ = {{"window_bits", config.windows.bits},
                  {"table_bytes", table_bytes(problem, config.windows)}};
    }
    if (problem.operation == FFTARENA_FK20_BLOBS) {
      coder_ = std::make_unique<BlobCoder>(*launcher_, group_rows_);
      recovery_ = std::make_unique<Recovery>(*launcher_);
    }
  }

  void execute(Size rows, const void* input, void* output) override {
    in_groups(rows,
              [&](Size first, Size group) { execute_group(input, output, rows, first, group); });
  }

  void recover(Size rows, const Erasures& erasures, const void* cells, void* output) override {
    Context& context = launcher_->context;
    context.in_phase("recover", [&] { recovery_->begin(erasures); });
    in_groups(rows, [&](Size first, Size group) {
      Fr* blobs = coder_->begin(static_cast<Fr*>(output) + first * output_elements, group);
      context.in_phase("recover", [&] {
        recovery_->restore(static_cast<const Fr*>(cells), blobs, first, group,
                           toeplitz_->spare_scalars());
      });
      prove_blobs(blobs, output_elements, first, group);
    });
  }

  void check_data() override {
    const auto index = invalid_.take();
    if (const auto fault = recovery_ ? recovery_->take_fault() : std::nullopt) {
      throw UsageError(*fault);
    }
    if (index) {
      throw UsageError(fmt::format("{0} {2} of {1} {3} is not below the modulus r",
                                   coder_ ? "element" : "coefficient", coder_ ? "blob" : "row",
                                   *index % problem.coefficients(),
                                   *index / problem.coefficients()));
    }
  }

  [[nodiscard]] Numbers metrics() const override { return metrics_; }

 private:
  void in_groups(Size rows, const std::function<void(Size, Size)>& process) {
    launcher_->launches = 0;
    const Size group = equal_group(rows, group_rows_);
    for (Size first = 0; first < rows; first += group) {
      // The last group overlaps the one before it, so that all have one size.
      process(std::min(first, rows - group), group);
    }
    if (launcher_->launches > 0) {
      metrics_["launches"] = static_cast<double>(launcher_->launches);
    }
  }

  void run_stage(Rows from, Rows to, Size rows) {
    launcher_->context.in_phase("stage", [&] { stage_.run(from, to, stage_scratch_, rows); });
  }

  /// Processes `rows` of the arrays' `all_rows`, from `first` on.
  void execute_group(const void* input, void* output, Size all_rows, Size first, Size rows) {
    const auto rows_in = [&](const void* points) {
      // A program never writes its input.
      return Rows{static_cast<Jacobian*>(const_cast<void*>(points)) + first, all_rows};
    };
    const InvalidIndex invalid = invalid_.from(first * problem.coefficients());
    const Fr* scalars = static_cast<const Fr*>(input) + invalid.offset;
    if (problem.operation == FFTARENA_FK20_STAGE) {
      run_stage(rows_in(input), rows_in(output), rows);
    } else if (problem.operation == FFTARENA_FK20_PROOFS) {
      toeplitz_->take(scalars, rows, invalid);
      run_stage(toeplitz_->multiply(rows), rows_in(output), rows);
    } else {
      coder_->begin(static_cast<Fr*>(output) + first * output_elements, rows);
      prove_blobs(scalars, blob::elements, first, rows);
    }
  }

  /// For the group that the coder has begun. `blobs` starts with its first.
  void prove_blobs(const Fr* blobs, Size stride, Size first, Size rows) {
    Context& context = launcher_->context;
    const InvalidIndex invalid = invalid_.from(first * blob::elements);
    const Fr* coefficients = nullptr;
    context.in_phase("cells", [&] { coefficients = coder_->read(blobs, stride, invalid); });
    toeplitz_->take(coefficients, rows, invalid);
    context.in_phase("cells", [&] { coder_->write_cells(); });
    try {
      run_stage(toeplitz_->multiply(rows), coder_->proofs(), rows);
      context.in_phase("compress", [&] { coder_->write_proofs(); });
    } catch (...) {
      coder_->end();
      throw;
    }
    coder_->end();
  }

  Size group_rows_;
  std::unique_ptr<Launcher> launcher_;
  InvalidLog invalid_;
  ProgramRunner stage_;
  Buffer stage_scratch_;
  std::unique_ptr<Toeplitz> toeplitz_;
  std::unique_ptr<BlobCoder> coder_;
  std::unique_ptr<Recovery> recovery_;
  Numbers metrics_;
};

}  // namespace

Config configure(const Problem& problem, const fftarena_fk20_tuning& tuning, const Limits& limits) {
  const Size smallest = table_bytes(problem, {limits.min_bits});
  const bool is_given = tuning.max_table_bytes > 0;
  const Size budget =
      is_given ? tuning.max_table_bytes : std::max(limits.default_table_bytes, smallest);
  if (budget < smallest) {
    throw Unsupported(fmt::format("its smallest tables take {}, and they may take {}",
                                  format_bytes(smallest), format_bytes(budget)));
  }
  Windows windows{is_given ? limits.max_bits : limits.default_bits};
  while (table_bytes(problem, windows) > budget) {
    --windows.bits;
  }
  // On a device, 13 and 14 bits have 10 windows in each half. 14 widened ones have 9, as 15 do.
  if (problem.backend == FFTARENA_CUDA && (windows.bits == 14 || windows.bits == 15)) {
    windows = table_bytes(problem, {14, true}) <= budget ? Windows{14, true} : Windows{13};
  }
  const Size workspace =
      tuning.max_workspace_bytes > 0 ? tuning.max_workspace_bytes : limits.default_workspace_bytes;
  const auto counts = std::views::iota(Size{2}, problem.rows + 1);
  const auto too_many = std::ranges::partition_point(
      counts, [&](Size rows) { return group_bytes(problem, windows, rows) <= workspace; });
  return {windows, equal_group(problem.rows, 1 + (too_many - counts.begin())), limits.make_sums};
}

Size pipeline_bytes(const Problem& problem, const Config& config) {
  // The stage has at most 8 products for each position.
  const Size program = bytes_for<Product>(8 * problem.length) + mebibyte;
  // The setup's FFT has an input of n points, and an output and two layers of 2 n each.
  return group_bytes(problem, config.windows, config.group_rows) + program +
         table_bytes(problem, config.windows) + bytes_for<Jacobian>(7 * problem.coefficients());
}

std::unique_ptr<Pipeline> make_pipeline(const Problem& problem, const void* setup,
                                        std::unique_ptr<Launcher> launcher, const Config& config) {
  return std::make_unique<GroupedPipeline>(problem, setup, std::move(launcher), config);
}

}  // namespace fftarena::kernels::fk20
