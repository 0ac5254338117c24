#pragma once

// The order of a transform's steps, which is the same for every variant of ours. A backend supplies
// the steps, on the host or on a CUDA device.

#include <array>
#include <optional>

#include <fftarena/runtime/plan.hpp>

#include "impls/nufft/kernels/fine_grid.hpp"
#include "impls/nufft/kernels/type3.hpp"

namespace fftarena::kernels::nufft {

enum class Direction : std::uint8_t { spread, interpolate };

/// Describes one spreading or interpolation.
struct Gridding {
  Direction direction;
  Precision precision;
  Kernel kernel;
  Lengths lengths;
  Size points;
  double tolerance;
  /// So many of a batch go at once. Their arrays follow one another, and so do their grids.
  Size members = 1;

  [[nodiscard]] Size real_bytes() const { return precision_traits(precision).real_bytes; }
  [[nodiscard]] Size complex_bytes() const { return 2 * real_bytes(); }
  /// Of all the members.
  [[nodiscard]] Size grid_bytes() const { return members * cell_count(lengths) * complex_bytes(); }
};

using Folds = std::array<Fold, max_axes>;
using Extents = std::array<Extent, max_axes>;

/// Spreads or interpolates. This is the step in which variants differ.
class Gridder : public Interface {
 public:
  /// Returns true only if it has verified that every coordinate is finite. If one is not, it must
  /// stay in bounds, and `apply` will not be called.
  virtual bool set_points(const PointSet& points, const Folds& folds) = 0;
  /// From strengths to the grid, or from the grid to the points. It writes all of its output.
  virtual void apply(const void* from, void* to) = 0;
};

/// The FFT of a fine grid follows `gridding` if that spreads, and else precedes it.
struct FineGridSpec {
  Gridding gridding;
  Lengths modes;
  Order order;
  int sign;
  /// In type 3, other points may need another grid.
  bool follows_points;
};

/// The oversampled grid, which is in the workspace.
class FineGrid : public Interface {
 public:
  [[nodiscard]] virtual void* cells() = 0;
  /// The FFT, and the division by the kernel's Fourier transform. The first may overwrite the
  /// cells.
  virtual void to_modes(void* modes) = 0;
  virtual void from_modes(const void* modes) = 0;
};

/// One whose FFT and division are two phases.
class GridInSteps : public FineGrid {
 public:
  explicit GridInSteps(Context& context) : context_(context) {}

  void to_modes(void* modes) final;
  void from_modes(const void* modes) final;

 protected:
  [[nodiscard]] Context& context() const { return context_; }

 private:
  /// The FFT, in place. After spreading, only the cells of the modes need be right.
  virtual void transform() = 0;
  /// After `insert`, `transform` takes the cells with no mode for zeros.
  virtual void extract(void* modes) = 0;
  virtual void insert(const void* modes) = 0;

  Context& context_;
};

class Backend : public Interface {
 public:
  Backend(Context& owner, Precision real, const Tuning& knobs, Profile shape)
      : context(owner), precision(real), tuning(knobs), profile(shape) {}

  [[nodiscard]] virtual Kernel kernel(const Problem& problem) const {
    return kernel_for(problem, profile);
  }

  /// How many members of a batch its steps should take at once, if their gridding is like this.
  [[nodiscard]] virtual Size max_members(const Gridding& /*one*/) const { return 1; }

  /// These four throw Unsupported. The last two give upper bounds on what the first two allocate.
  [[nodiscard]] virtual std::unique_ptr<Gridder> make_gridder(const Gridding& gridding) = 0;
  [[nodiscard]] virtual std::unique_ptr<FineGrid> make_fine_grid(const FineGridSpec& spec) = 0;
  [[nodiscard]] virtual Size gridder_bytes(const Gridding& gridding) const = 0;
  [[nodiscard]] virtual Size fine_grid_bytes(const FineGridSpec& spec) const = 0;

  /// There must be at least one point. It waits for the stream.
  [[nodiscard]] virtual Extents extents(const PointSet& points, int rank) = 0;
  /// These two are for type 3. Their arrays are complex.
  virtual void tabulate(const Type3Factors& factors, void* table) = 0;
  virtual void multiply(const void* values, const void* factors, void* products, Size count) = 0;

  /// Whether `make_fine_grid` chooses by timing.
  [[nodiscard]] virtual bool measures() const { return false; }

  Context& context;
  const Precision precision;
  const Tuning tuning;
  /// The shape of the spreading kernel in types 1 to 3.
  const Profile profile;
};

/// The plan. It is not final: the baselines make it in their own module, with another copy of its
/// vtable, and a compiler may cast to a final class by comparing vtables.
class Pipeline : public Plan {
 public:
  Pipeline(Problem problem, std::unique_ptr<Backend> backend);

  /// With the numbers of the current points and targets.
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// The points and the targets. Throws UsageError if they are not set.
  [[nodiscard]] const std::array<PointSet, 2>& point_sets() const;
  [[nodiscard]] Numbers metrics() const override;

  void forget_points() { point_sets_.reset(); }
  void set_points(const PointSet& points, const PointSet& targets);
  /// The transforms of a batch run a few at a time, on the same grids.
  void execute(const void* input, void* output);

 private:
  /// Keeps what is already allocated for these sizes.
  void allocate(Size points, Size targets, const Grids& grids);
  /// Throws UsageError if a coordinate is not finite.
  Extents checked_extents(const PointSet& points, const char* name);
  void set_periodic_points(const PointSet& points);
  void set_type3_points(const PointSet& points, const PointSet& targets);
  void transform(const void* input, void* output);

  Problem problem_;
  std::unique_ptr<Backend> backend_;
  Context& context_ = backend_->context;
  Kernel kernel_ = backend_->kernel(problem_);
  std::optional<std::array<PointSet, 2>> point_sets_;
  Grids grids_;
  Size members_ = 1;
  std::unique_ptr<FineGrid> fine_grid_;
  /// One for each grid. It is empty until everything is allocated.
  std::vector<std::unique_ptr<Gridder>> gridders_;
  /// The rest is for type 3.
  std::optional<KernelTransform> kernel_transform_;
  Buffer source_factors_;
  Buffer target_factors_;
  Buffer strengths_;
  Buffer source_grid_;
};

/// An upper bound on the backend memory of a plan and its workspace. Throws Unsupported.
Size estimate_bytes(const Problem& problem, const Backend& backend);

}  // namespace fftarena::kernels::nufft
