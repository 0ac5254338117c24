// Broken variants for the judge to catch, and sound ones that take the GPU's paths on the host.

#include <cstring>

#include <fftarena/fk20/variant.hpp>
#include <fftarena/module.hpp>

#include "impls/fk20/kernels/pipeline.hpp"
#include "impls/fk20/kernels/recovery.hpp"
#include "impls/fk20/tests/emulated_launcher.hpp"
#include "impls/fk20/variants/library_variant.hpp"
#include "impls/fk20/variants/schedules/butterflies.hpp"

namespace fftarena::fk20 {
namespace {

using namespace kernels::fk20;

std::unique_ptr<kernels::Context> two_threads() {
  fftarena_options options{};
  options.threads = 2;
  return kernels::make_host_context(options);
}

/// The butterflies of `levels`, with a fault if the name is that of one.
class Textbook final : public Plan {
 public:
  Textbook(const Problem& problem, std::string name)
      : problem_(problem),
        name_(std::move(name)),
        network_{log2_of(problem.length)},
        factors_(network_.factors(problem.root)) {
    if (name_ == "no-scale") {
      factors_.back() = factors_.front();
    }
  }

  void execute(const Buffers& buffers) override {
    std::memcpy(buffers.output, buffers.input, problem_.input_bytes());
    const Rows points{static_cast<Jacobian*>(buffers.output), problem_.rows};
    for (int level = 0; level < network_.levels(); ++level) {
      for (Size i = 0; i < network_.width() * problem_.rows; ++i) {
        const Butterfly pair = network_.butterfly(level, static_cast<int>(i / problem_.rows));
        spoil(level, *points.at(pair.first, i % problem_.rows),
              *points.at(pair.second, i % problem_.rows));
      }
      const ButterflyKernel kernel{device_tasks(network_.width(), problem_.rows),
                                   network_,
                                   points,
                                   factors_.data(),
                                   level,
                                   0};
      launcher_.for_each(kernel.items(), kernel);
    }
  }

 private:
  void spoil(int level, Jacobian& a, Jacobian& b) const {
    if (name_ == "wrong-half" && level == network_.middle()) {
      b = -b;
    }
    // The chord's formula gives z = 0 for equal points, as it does for their difference.
    if (name_ == "cannot-double" && level <= network_.middle() && (a + -b).is_infinite()) {
      a = b = {};
    }
  }

  const Problem& problem_;
  std::string name_;
  Network network_;
  std::vector<Multiplier> factors_;
  std::unique_ptr<kernels::Context> context_ = two_threads();
  HostLauncher launcher_{*context_};
};

/// The pipeline on small tables and in groups of few rows, with a fault likewise.
class Spoilt final : public Plan {
 public:
  Spoilt(const Problem& problem, const Setup& setup, std::string name)
      : problem_(problem), name_(std::move(name)) {
    if (name_ == "other-root") {
      problem_.root = 12 - problem.root;
    }
    plan_ =
        make_pipeline({operation_code(problem.operation), problem.length, problem.cell,
                       problem.rows, problem_.root},
                      setup.g1_power_bytes.data(), std::make_unique<EmulatedLauncher>(*context_, 2),
                      {.windows = {3}, .group_rows = 2, .make_sums = make_device_sums});
  }

  void execute(const Buffers& buffers) override {
    // These two take the same address for the same data, the second only after a while.
    const int grace = name_ == "skips-when-timed" ? 2 : 0;
    repeats_ = buffers.input == first_.input ? repeats_ + 1 : 0;
    if (name_.starts_with("skips") && repeats_ > grace) {
      return;
    }
    if (first_.output == nullptr || name_ != "first-buffers") {
      first_ = buffers;
    }
    auto* end = static_cast<std::uint8_t*>(first_.output) + problem_.output_bytes();
    Jacobian& last = reinterpret_cast<Jacobian*>(end)[-1];
    const Jacobian before = last;
    compute();
    if (name_ == "no-bit-reversal") {
      reverse_bits(first_.output);
    } else if (name_ == "overruns") {
      *end = 0;
    } else if (name_ == "changes-input") {
      static_cast<std::uint8_t*>(const_cast<void*>(buffers.input))[5] ^= 1;
    } else if (name_ == "unwritten-point") {
      last = before;
    } else if (!problem_.has_blobs()) {
      spoil(last);
    } else if (name_ == "negated-point") {
      end[-compressed_bytes] ^= 0x20;
    } else if (name_ == "wrong-cell") {
      end[-blob::proofs * compressed_bytes - 1] ^= 1;
    }
  }

 private:
  void compute() const {
    if (problem_.operation == Operation::recover) {
      const auto indices = problem_.cell_indices();
      plan_->recover(problem_.rows, read_erasures(indices.data(), std::ssize(indices)),
                     first_.input, first_.output);
    } else {
      plan_->execute(problem_.rows, first_.input, first_.output);
    }
  }

  void spoil(Jacobian& point) const {
    if (name_ == "negated-point") {
      point = -point;
    } else if (name_ == "off-the-curve") {
      // It has the right x and, most likely, the right sign.
      const Affine affine = to_affine(point);
      point = {affine.x, affine.y + Fp::one(), Fp::one()};
    } else if (name_ == "off-the-subgroup") {
      // (0, 2) has the order 3, and pairings cannot see it.
      point = add_mixed(point, {{}, twice(Fp::one())});
    } else if (name_ == "unreduced") {
      CarryChain chain;
      for (int i = 0; i < Fp::count; ++i) {
        point.z.limbs[i] = chain.add(point.z.limbs[i], ModulusP::value()[i]);
      }
    }
  }

  /// Of the first row's points.
  void reverse_bits(void* output) const {
    const Rows points{static_cast<Jacobian*>(output), problem_.rows};
    for (int i = 0; i < problem_.length; ++i) {
      const int j = bit_reversed(i, log2_of(problem_.length));
      if (i < j && problem_.operation == Operation::blobs) {
        Compressed* proofs =
            reinterpret_cast<Compressed*>(static_cast<Fr*>(output) + 2 * blob::elements);
        std::swap(proofs[i], proofs[j]);
      } else if (i < j) {
        std::swap(*points.at(i, 0), *points.at(j, 0));
      }
    }
  }

  Problem problem_;
  std::string name_;
  std::unique_ptr<kernels::Context> context_ = two_threads();
  std::unique_ptr<Pipeline> plan_;
  Buffers first_;
  int repeats_ = 0;
};

class CopiesBlobs final : public Plan {
 public:
  CopiesBlobs(const Problem& problem, const std::string& /*name*/)
      : bytes_(problem.input_bytes()) {}
  void execute(const Buffers& buffers) override {
    std::memcpy(buffers.output, buffers.input, bytes_);
  }

 private:
  Size bytes_;
};

template <class Kind>
class TestVariant final : public Variant {
 public:
  explicit TestVariant(std::string name, std::string device = "")
      : info_{.name = std::move(name), .device = std::move(device)} {}

  [[nodiscard]] VariantInfo info() const override { return info_; }
  [[nodiscard]] Capabilities capabilities() const override {
    return {.recover = std::is_same_v<Kind, Spoilt>};
  }

  [[nodiscard]] Refusal refusal(const Problem& /*problem*/,
                                const VariantContext& /*context*/) const override {
    return std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& setup,
                                           const VariantContext& /*context*/) const override {
    if constexpr (std::is_same_v<Kind, Spoilt>) {
      return std::make_unique<Spoilt>(problem, setup, info_.name);
    } else {
      return std::make_unique<Kind>(problem, info_.name);
    }
  }

 private:
  VariantInfo info_;
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  using namespace fftarena::fk20;
  for (const char* name : {"textbook", "no-scale", "wrong-half", "cannot-double"}) {
    registry.add(std::make_shared<TestVariant<Textbook>>(name));
  }
  for (const char* name :
       {"other-root", "no-bit-reversal", "negated-point", "unwritten-point", "unreduced",
        "off-the-curve", "off-the-subgroup", "wrong-cell", "first-buffers", "skips-repeats",
        "skips-when-timed", "overruns", "changes-input"}) {
    registry.add(std::make_shared<TestVariant<Spoilt>>(name));
  }
  registry.add(std::make_shared<TestVariant<CopiesBlobs>>("copies-blobs"));
  registry.add(std::make_shared<TestVariant<Spoilt>>("in-groups", "mock"));
}
