// Our pipeline with blst's additions, multiplications, fixed-base sums and compression. Reading the
// setup, the kernels on scalars and the multiplication by a sixth root of unity remain ours.

#include <blst.h>

#include <fftarena/module.hpp>

#include "impls/fk20/kernels/host/host_launcher.hpp"
#include "impls/fk20/kernels/pipeline.hpp"
#include "impls/fk20/variants/ceilings.hpp"
#include "impls/fk20/variants/library_variant.hpp"

namespace fftarena::fk20 {
namespace {

using namespace kernels::fk20;
using KernelProblem = kernels::fk20::Problem;

constexpr std::size_t scalar_bits = 255;

struct BlstPoint : Jacobian {
  BlstPoint() : Jacobian{} {}
  explicit BlstPoint(const Jacobian& point) : Jacobian(point) {}

  [[nodiscard]] blst_p1* raw() { return reinterpret_cast<blst_p1*>(this); }
};

BlstPoint operator+(BlstPoint a, BlstPoint b) {
  blst_p1_add_or_double(a.raw(), a.raw(), b.raw());
  return a;
}

BlstPoint twice(BlstPoint point) {
  blst_p1_double(point.raw(), point.raw());
  return point;
}

Compressed compress(BlstPoint point) {
  Compressed result;
  blst_p1_compress(reinterpret_cast<byte*>(&result), point.raw());
  return result;
}

class BlstLauncher final : public HostLauncher {
 public:
  using HostLauncher::HostLauncher;

  void run(const Kernel& kernel) override {
    if (const auto* sums = std::get_if<SumKernel>(&kernel)) {
      for_each(sums->items(), [&](Size item) { sums->operator()<BlstPoint>(item); });
    } else if (const auto* proofs = std::get_if<WriteProofsKernel>(&kernel)) {
      for_each(proofs->items(), [&](Size item) { proofs->operator()<BlstPoint>(item); });
    } else if (const auto* products = std::get_if<ProductKernel>(&kernel)) {
      for_each(products->items(), [&](Size item) { multiply(*products, item); });
    } else {
      HostLauncher::run(kernel);
    }
  }

 private:
  static void multiply(const ProductKernel& kernel, Size item) {
    const Size row = kernel.tasks.row(item);
    const Product& product = kernel.products[kernel.tasks.task(item)];
    BlstPoint point(load(kernel.slots.at(product.source, row)));
    blst_p1_mult(point.raw(), point.raw(),
                 reinterpret_cast<const byte*>(&product.multiplier.value()), scalar_bits);
    store<Jacobian>(kernel.slots.at(product.slot, row), point);
  }
};

class BlstSums final : public FixedSums {
 public:
  BlstSums(Launcher& launcher, const KernelProblem& problem, const Windows& windows,
           const Jacobian* points)
      : launcher_(dynamic_cast<HostLauncher&>(launcher)),
        problem_(problem),
        bits_(windows.bits),
        positions_(problem.length) {
    launcher_.for_each(problem.length, [&](Size position) {
      tabulate(positions_[position], points + position * problem.cell);
    });
  }

  void compute(const Fr* scalars, Jacobian* sums, Size rows) override {
    launcher_.for_each(problem_.length * rows, [&](Size item) {
      const Size row = item % rows;
      const Size position = item / rows;
      sums[item] =
          sum(positions_[position], scalars + 2 * row * problem_.coefficients() + position);
    });
  }

 private:
  struct Position {
    /// The terms whose points are finite. blst's tables take no others.
    std::vector<Size> terms;
    std::vector<blst_p1_affine> table;
  };

  void tabulate(Position& position, const Jacobian* points) const {
    std::vector<blst_p1_affine> bases;
    for (Size term = 0; term < problem_.cell; ++term) {
      if (!points[term].is_infinite()) {
        position.terms.push_back(term);
        blst_p1_to_affine(&bases.emplace_back(), BlstPoint(points[term]).raw());
      }
    }
    position.table.resize(bases.size() << (bits_ - 1));
    // A null after the first pointer says that the values follow each other.
    const std::array<const blst_p1_affine*, 2> start{bases.data(), nullptr};
    blst_p1s_mult_wbits_precompute(position.table.data(), bits_, start.data(), bases.size());
  }

  [[nodiscard]] Jacobian sum(const Position& position, const Fr* scalars) const {
    BlstPoint result;
    std::vector<const byte*> own;
    own.reserve(position.terms.size());
    for (const Size term : position.terms) {
      own.push_back(reinterpret_cast<const byte*>(scalars + term * problem_.length));
    }
    if (!own.empty()) {
      std::vector<limb_t> scratch(blst_p1s_mult_wbits_scratch_sizeof(own.size()) / sizeof(limb_t));
      blst_p1s_mult_wbits(result.raw(), position.table.data(), bits_, own.size(), own.data(),
                          scalar_bits, scratch.data());
    }
    return result;
  }

  HostLauncher& launcher_;
  KernelProblem problem_;
  int bits_;
  std::vector<Position> positions_;
};

std::unique_ptr<FixedSums> make_blst_sums(Launcher& launcher, const KernelProblem& problem,
                                          const Windows& windows, const Jacobian* points) {
  return std::make_unique<BlstSums>(launcher, problem, windows, points);
}

class BlstVariant final : public LibraryVariant {
 public:
  [[nodiscard]] VariantInfo info() const override {
    return {.name = "blst",
            .description = "The steps of cpu, on Supranational's blst",
            .role = Role::baseline,
            .settings = {tables_setting("96 MiB")}};
  }

  [[nodiscard]] Capabilities capabilities() const override { return {.recover = true}; }

  [[nodiscard]] Strings libraries() const override { return {{"blst", FFTARENA_BLST_VERSION}}; }

  Numbers measure_ceilings(Device* /*device*/) const override { return host_ceilings(); }

 private:
  static std::pair<KernelProblem, Config> configured(const Arguments& arguments) {
    const Problem& given = arguments.source;
    const KernelProblem problem{arguments.problem.operation, given.length, given.cell, given.rows,
                                given.root};
    Config config = configure(problem, arguments.tuning, {.min_bits = 2, .max_bits = 14});
    config.make_sums = make_blst_sums;
    return {problem, config};
  }

  fftarena_status estimate(const Arguments& arguments, const fftarena_options* /*options*/,
                           size_t* bytes) const override {
    *bytes = std::apply(pipeline_bytes, configured(arguments));
    return FFTARENA_SUCCESS;
  }

  fftarena_status create(const Arguments& arguments, const fftarena_options* options,
                         fftarena_plan** made) const override {
    *made = new fftarena_plan(kernels::make_host_context(*options), [&](kernels::Context& context) {
      const auto [problem, config] = configured(arguments);
      return make_pipeline(problem, arguments.problem.g1_monomial,
                           std::make_unique<BlstLauncher>(context), config);
    });
    return FFTARENA_SUCCESS;
  }
};

}  // namespace
}  // namespace fftarena::fk20

FFTARENA_MODULE(registry) {
  registry.add(std::make_shared<fftarena::fk20::BlstVariant>());
}
