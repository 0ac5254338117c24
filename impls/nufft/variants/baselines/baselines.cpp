// The textbook algorithms. Each replaces only the spreading and interpolation of our plan.

#include "impls/nufft/variants/baselines/baselines.hpp"

#include <fmt/format.h>

#include "impls/nufft/kernels/cuda/backend.hpp"
#include "impls/nufft/variants/cuda_variants.hpp"
#include "impls/nufft/variants/library_variant.hpp"

namespace fftarena::kernels::nufft {
namespace {

struct Algorithm {
  std::string name;
  std::string description;
  Scheme (*scheme)(const SchemeRequest&);
  /// The ranks in which it does each.
  std::vector<int> spreads;
  std::vector<int> interpolates;
  std::vector<Setting> settings = {fftarena::nufft::bin_setting(),
                                   fftarena::nufft::subproblem_setting()};
};

std::unique_ptr<Backend> make_backend(Context& context, const Problem& problem,
                                      const Tuning& tuning, const Algorithm& algorithm,
                                      bool uses_horner) {
  const auto has_rank = [&](const auto& ranks) {
    return std::ranges::count(ranks, problem.rank()) > 0;
  };
  if (!has_rank(problem.spreads() ? algorithm.spreads : algorithm.interpolates)) {
    throw Unsupported(fmt::format("this method does not {} in {}D",
                                  problem.spreads() ? "spread" : "interpolate", problem.rank()));
  }
  return std::make_unique<CudaBackend>(
      context, problem.precision, tuning, Profile::semicircle,
      [scheme = algorithm.scheme, interpolates = has_rank(algorithm.interpolates), uses_horner](
          const Gridding& gridding, const Tuning& own) {
        // Type 3 needs both steps, and borrows the plainest interpolation if there is none.
        return gridding.direction == Direction::spread || interpolates
                   ? scheme({gridding, own, uses_horner})
                   : nupts_driven_scheme({gridding, Tuning{}, uses_horner});
      });
}

class Baseline final : public fftarena::nufft::LibraryVariant {
 public:
  Baseline(VariantInfo info, const Algorithm& algorithm, bool uses_horner)
      : LibraryVariant(std::move(info)) {
    estimate = [=](const auto* given, const auto* options, const auto* tuning, size_t* bytes) {
      const Problem problem(*given);
      const auto context = make_cuda_context(*options);
      *bytes = estimate_bytes(problem,
                              *make_backend(*context, problem, *tuning, algorithm, uses_horner));
      return FFTARENA_SUCCESS;
    };
    make_plan = [=](const auto* given, const auto* options, const auto* tuning, auto** made) {
      const Problem problem(*given);
      *made = new fftarena_plan(make_cuda_context(*options), [&](Context& context) {
        return std::make_unique<Pipeline>(
            problem, make_backend(context, problem, *tuning, algorithm, uses_horner));
      });
      return FFTARENA_SUCCESS;
    };
  }
};

}  // namespace
}  // namespace fftarena::kernels::nufft

void fftarena::nufft::add_baselines(Registry& registry, const std::string& device,
                                    const std::string& prefix) {
  namespace inner = kernels::nufft;
  const auto add = [&](const inner::Algorithm& algorithm, bool uses_horner, const char* suffix,
                       const char* remark) {
    VariantInfo info{prefix + algorithm.name + suffix, algorithm.description + remark,
                     Role::baseline, device, algorithm.settings};
    info.settings.push_back(
        {"fft", "pruned", "In 3D, whether it skips planes without modes", {"pruned", "whole"}});
    registry.add(std::make_shared<inner::Baseline>(std::move(info), algorithm, uses_horner));
  };
  using Ranks = std::vector<int>;
  const Ranks all{1, 2, 3};
  const Setting sort{"sort", "on", "Whether it sorts the points into bins", {"on", "off"}};
  const auto add_both = [&](const inner::Algorithm& algorithm) {
    add(algorithm, false, "-direct", "; the kernel by its formula");
    add(algorithm, true, "-horner", "; the kernel by polynomials");
  };
  add_both({"nupts-driven", "A thread for each point, with atomics on the grid",
            inner::nupts_driven_scheme, all, all,
            std::vector{bin_setting(), subproblem_setting(), sort}});
  add_both({"subprob", "A block for each piece of a bin, with a tile in shared memory",
            inner::subprob_scheme, all, Ranks{2, 3}});
  add_both({"paul", "As subprob, but a thread sums a cell's points before it updates the tile",
            inner::paul_scheme, Ranks{2}, Ranks{}});
  add_both({"block-gather", "A block owns cells, and gathers from its bin and a ring of ghost bins",
            inner::block_gather_scheme, Ranks{3}, Ranks{},
            std::vector{bin_setting(inner::max_gather_side)}});
  add({"output-driven",
       "A block's threads share one point's footprint, so its tile needs no atomics",
       inner::output_driven_scheme, all, Ranks{}},
      true, "", "");
}
