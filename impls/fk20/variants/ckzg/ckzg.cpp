#include <fmt/format.h>

#include <fftarena/fk20/variant.hpp>
#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>

#include "impls/fk20/variants/ceilings.hpp"
#include "impls/fk20/variants/ckzg/library.hpp"

namespace fftarena::fk20 {
namespace {

void check(int status, const char* action) {
  if (status != 0) {
    throw std::runtime_error(fmt::format("the library failed at {} (status {})", action, status));
  }
}

/// The library's status for a bad argument.
constexpr int bad_argument = 1;

/// Verification uses no tables.
Size precompute(const Problem& problem, const VariantContext& context) {
  return problem.operation == Operation::verify ? 0 : context.settings.number("precompute", 0);
}

class CkzgPlan final : public Plan {
 public:
  CkzgPlan(const Problem& problem, const Setup& setup, const VariantContext& context)
      : problem_(problem), threads_(context.threads) {
    if (std::ssize(setup.g1_power_bytes) != blob::elements * compressed_bytes ||
        std::ssize(setup.g2_power_bytes) != (blob::cell + 1) * 2 * compressed_bytes) {
      throw Unsupported("it takes only setups of 4096 points in G1 and 65 in G2");
    }
    const int status = library_.load_setup(
        settings_.data(), setup.g1_power_bytes.data(), setup.g1_power_bytes.size(),
        setup.g1_lagrange_bytes.data(), setup.g1_lagrange_bytes.size(), setup.g2_power_bytes.data(),
        setup.g2_power_bytes.size(), precompute(problem, context));
    // The suite has ruled out every other cause.
    if (status == bad_argument) {
      throw Unsupported("it refuses the setup, whose first block is not in Lagrange form");
    }
    check(status, "loading the setup");
  }

  ~CkzgPlan() override { library_.free_setup(settings_.data()); }

  void execute(const Buffers& buffers) override {
    if (problem_.operation == Operation::verify) {
      *static_cast<std::uint32_t*>(buffers.output) =
          verify({buffers.input, problem_.batch_cells}) ? 1 : 0;
    } else {
      prove(buffers);
    }
  }

 private:
  /// The library has no threads of its own, so each takes whole blobs.
  void prove(const Buffers& buffers) const {
    const Size row_bytes = problem_.input_bytes() / problem_.rows;
    int status = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads_) reduction(max : status)
    for (Size i = 0; i < problem_.rows; ++i) {
      auto* cells = static_cast<std::byte*>(buffers.output) + i * blob::output_bytes;
      std::byte* proofs = cells + 2 * blob::bytes;
      const auto* input = static_cast<const std::byte*>(buffers.input) + i * row_bytes;
      status = std::max(status, problem_.operation == Operation::recover
                                    ? library_.recover(cells, proofs, cell_indices_.data(), input,
                                                       cell_indices_.size(), settings_.data())
                                    : library_.compute(cells, proofs, input, settings_.data()));
    }
    check(status, "computing cells and proofs");
  }

  /// Each thread takes an equal part as a batch of its own. A malformed part is one that fails.
  [[nodiscard]] bool verify(const CellBatch& batch) const {
    const Size count = problem_.batch_cells;
    const Size parts = std::clamp<Size>(count, 1, threads_);
    int status = 0;
    bool all_hold = true;
#pragma omp parallel for num_threads(threads_) reduction(max : status) reduction(&& : all_hold)
    for (Size i = 0; i < parts; ++i) {
      const Size first = i * count / parts;
      bool holds = false;
      const int own = library_.verify(
          &holds, batch.commitments + first * compressed_bytes, batch.cell_indices + first,
          batch.cells + first * blob::cell_bytes, batch.proofs + first * compressed_bytes,
          (i + 1) * count / parts - first, settings_.data());
      status = std::max(status, own == bad_argument ? 0 : own);
      all_hold = all_hold && holds && own == 0;
    }
    check(status, "verifying");
    return all_hold;
  }

  const CkzgLibrary& library_ = CkzgLibrary::get();
  const Problem& problem_;
  std::vector<std::uint64_t> cell_indices_ = problem_.cell_indices();
  int threads_;
  /// Room for the library's struct, which has ten words.
  std::array<std::uint64_t, 64> settings_{};
};

class CkzgVariant final : public Variant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "ckzg",
            .description = "Ethereum's c-kzg-4844, with a blob on each thread",
            .role = Role::peer,
            .settings = {{.name = "precompute",
                          .default_value = "8",
                          .description = "The bits of its windows, or 0 for no tables",
                          .choices = {"0"},
                          .maximum = 14}}};
  }

  [[nodiscard]] Strings libraries() const override {
    return {{"ckzg", CkzgLibrary::get().version}};
  }

  [[nodiscard]] Capabilities capabilities() const override {
    return {.recover = true, .verify = true};
  }

  Numbers measure_ceilings(Device* /*device*/) const override { return host_ceilings(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (!problem.has_blobs()) {
      return "it takes only blobs";
    }
    // 8192 points of 96 bytes, each with 2^(precompute - 1) multiples.
    return shortage(Size{8192} * 48 << precompute(problem, context), "host",
                    available_host_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const override {
    return std::make_unique<CkzgPlan>(problem, setup, context);
  }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fk20::CkzgVariant>());
}
