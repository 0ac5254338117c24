#include "impls/fft/kernels/mixed/pruned.hpp"

#include <utility>

#include <fftarena/runtime/errors.hpp>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

/// Along one axis. In either direction, the faster axes are then bands, and the slower are whole.
Transform along(const PrunedTransform& pruned, std::size_t axis) {
  Size faster = 1;
  Size slower = pruned.members;
  for (std::size_t i = 0; i < pruned.lengths.size(); ++i) {
    faster *= i > axis ? pruned.bands[i].count : 1;
    slower *= i < axis ? pruned.lengths[i] : 1;
  }
  const Size whole = pruned.lengths[axis] * faster;
  const Size band = pruned.bands[axis].count * faster;
  const Axis rows = pruned.reads_grid ? Axis{slower, whole, band} : Axis{slower, band, whole};
  Transform transform{.axes = {{pruned.lengths[axis], faster, faster}},
                      .batch = {rows, {faster, 1, 1}},
                      .precision = pruned.precision,
                      .sign = pruned.sign};
  std::erase_if(transform.batch, [](const Axis& each) { return each.length == 1; });
  return transform;
}

}  // namespace

Route pruned_route(const PrunedTransform& pruned, const Limits& limits) {
  Route whole;
  const std::size_t rank = pruned.lengths.size();
  for (std::size_t step = 0; step < rank; ++step) {
    const std::size_t axis = pruned.reads_grid ? rank - 1 - step : step;
    const Transform transform = along(pruned, axis);
    const Band band = pruned.bands[axis];
    std::vector<Route> routes =
        find_routes(transform, limits, 1, pruned.reads_grid ? Bands{{}, band} : Bands{band, {}});
    if (routes.empty()) {
      throw Unsupported("no tile of the FFT fits the device's shared memory");
    }
    const Size results = pruned.reads_grid ? band.count : pruned.lengths[axis];
    bool is_placed = false;
    for (Launch& launch : routes[0].launches) {
      for (Store& store : launch.stores) {
        if (store.kind == Store::input && step > 0) {
          store.kind = Store::whole;
        } else if (store.kind == Store::output && step + 1 < rank) {
          const bool is_new = &store != &launch.stores.front() && !std::exchange(is_placed, true);
          store.kind = is_new ? Store::whole : Store::same;
          store.reals = 2 * results * transform.members();
        }
      }
      whole.launches.push_back(std::move(launch));
    }
    whole.cost += routes[0].cost;
  }
  return whole;
}

}  // namespace fftarena::kernels::fft::mixed
