#include <fmt/format.h>

#include <fftarena/runtime/cuda.hpp>

#include "impls/nufft/kernels/cuda/backend.hpp"
#include "impls/nufft/kernels/cuda/sorter.hpp"

namespace fftarena::kernels::nufft {
namespace {

class CudaGridder final : public Gridder {
 public:
  CudaGridder(Context& context, const Gridding& gridding, Scheme scheme)
      : context_(context),
        gridding_(gridding),
        scheme_(std::move(scheme)),
        sorter_(context, gridding, scheme_.sorting) {}

  bool set_points(const PointSet& points, const Folds& folds) override {
    const bool is_verified = sorter_.sort({gridding_, points, folds});
    const Size bytes = sorter_.points().replica_count * scheme_.replica_bytes(gridding_);
    if (bytes > replicas_.bytes()) {
      // The sort has waited for the executions that used the old ones.
      replicas_ = {};
      replicas_ = Buffer(context_, bytes);
      cuda::fill_with_zeros(replicas_.data(), bytes, context_.stream());
    }
    return is_verified;
  }

  void apply(const void* from, void* to) override {
    if (gridding_.direction == Direction::spread) {
      cuda::fill_with_zeros(to, gridding_.grid_bytes(), context_.stream());
    }
    const bool spreads = gridding_.direction == Direction::spread;
    const Size input_stride = spreads ? gridding_.points : cell_count(gridding_.lengths);
    const Size output_stride = spreads ? cell_count(gridding_.lengths) : gridding_.points;
    // The members take turns on the replicas.
    const int at_once =
        sorter_.points().crowded_count > 0 ? 1 : static_cast<int>(gridding_.members);
    for (Size member = 0; member < gridding_.members; member += at_once) {
      const Size bytes = member * gridding_.complex_bytes();
      scheme_.launch({sorter_.points(),
                      static_cast<const std::byte*>(from) + bytes * input_stride,
                      static_cast<std::byte*>(to) + bytes * output_stride,
                      {scheme_.replica_axes, replicas_.data()},
                      at_once,
                      input_stride,
                      output_stride},
                     context_.stream());
    }
  }

 private:
  Context& context_;
  Gridding gridding_;
  Scheme scheme_;
  Sorter sorter_;
  /// Not in the workspace, because they must stay zero between executions.
  Buffer replicas_;
};

}  // namespace

Scheme CudaBackend::checked_scheme(const Gridding& gridding) const {
  Scheme scheme = scheme_for_(gridding, tuning);
  if (const Size limit = max_shared_bytes(); scheme.shared_bytes > limit) {
    throw Unsupported(fmt::format(
        "a block needs {} of shared memory for a kernel {} cells wide, and the device has {}",
        format_bytes(scheme.shared_bytes), gridding.kernel.width, format_bytes(limit)));
  }
  if (!Sorter::keys_fit(scheme.sorting)) {
    throw Unsupported("the fine grid has too many bins or cells for its sort's 32-bit keys");
  }
  return scheme;
}

std::unique_ptr<Gridder> CudaBackend::make_gridder(const Gridding& gridding) {
  return std::make_unique<CudaGridder>(context, gridding, checked_scheme(gridding));
}

Size CudaBackend::gridder_bytes(const Gridding& gridding) const {
  const Scheme scheme = checked_scheme(gridding);
  return Sorter::max_bytes(gridding, scheme.sorting) +
         Sorter::max_replicas(gridding, scheme.sorting) * scheme.replica_bytes(gridding);
}

}  // namespace fftarena::kernels::nufft
