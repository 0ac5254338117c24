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

class CkzgPlan final : public Plan {
 public:
  CkzgPlan(Size count, const Setup& setup, const VariantContext& context)
      : count_(count), threads_(context.threads) {
    if (std::ssize(setup.g1_power_bytes) != blob::elements * compressed_bytes ||
        std::ssize(setup.g2_power_bytes) != (blob::cell + 1) * 2 * compressed_bytes) {
      throw Unsupported("it takes only setups of 4096 points in G1 and 65 in G2");
    }
    const int status = library_.load_setup(
        settings_.data(), setup.g1_power_bytes.data(), setup.g1_power_bytes.size(),
        setup.g1_lagrange_bytes.data(), setup.g1_lagrange_bytes.size(), setup.g2_power_bytes.data(),
        setup.g2_power_bytes.size(), context.settings.number("precompute", 0));
    // Status 1 is a bad argument. The suite has ruled out every other cause of it.
    if (status == 1) {
      throw Unsupported("it refuses the setup, whose first block is not in Lagrange form");
    }
    check(status, "loading the setup");
  }

  ~CkzgPlan() override { library_.free_setup(settings_.data()); }

  /// The library has no threads of its own, so each takes whole blobs.
  void execute(const Buffers& buffers) override {
    int status = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads_) reduction(max : status)
    for (Size i = 0; i < count_; ++i) {
      auto* cells = static_cast<std::byte*>(buffers.output) + i * blob::output_bytes;
      const auto* input = static_cast<const std::byte*>(buffers.input) + i * blob::bytes;
      status = std::max(status,
                        library_.compute(cells, cells + 2 * blob::bytes, input, settings_.data()));
    }
    check(status, "computing cells and proofs");
  }

 private:
  const CkzgLibrary& library_ = CkzgLibrary::get();
  Size count_;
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

  Numbers measure_ceilings(Device* /*device*/) const override { return host_ceilings(); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (problem.operation != Operation::blobs) {
      return "it takes only blobs";
    }
    // 8192 points of 96 bytes, each with 2^(precompute - 1) multiples.
    return shortage(Size{8192} * 48 << context.settings.number("precompute", 0), "host",
                    available_host_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& context) const override {
    return std::make_unique<CkzgPlan>(problem.rows, setup, context);
  }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fk20::CkzgVariant>());
}
