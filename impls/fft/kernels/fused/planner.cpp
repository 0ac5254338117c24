#include "impls/fft/kernels/fused/planner.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "impls/fft/kernels/fused/code.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

/// The layers that are done after each pass.
using Stops = std::vector<PerAxis>;

/// After `layers` of them, if the axes are taken one after another.
PerAxis done_after(const Shape& shape, const PerAxis& order, int layers) {
  PerAxis done{};
  for (const int axis : order) {
    done[axis] = std::min(layers, shape.bits[axis]);
    layers -= done[axis];
  }
  return done;
}

class Planner {
 public:
  Planner(const Shape& shape, bool in_place, int tile_bits, Size slab_bytes)
      : shape_(shape), in_place_(in_place), tile_bits_(tile_bits), slab_bytes_(slab_bytes) {}

  /// With exactly so many passes.
  std::vector<Route> routes(int count) {
    std::set<Stops> all;
    PerAxis order{0, 1, 2};
    do {
      Stops stops{PerAxis{}};
      extend(order, stops, 0, count, all);
    } while (std::ranges::next_permutation(order).found);

    std::vector<Route> found;
    for (const Stops& stops : all) {
      // Bit i says that passes i and i + 1 share a launch.
      for (int joins = 0; joins < 1 << (count - 1); ++joins) {
        if (auto made = (joins & joins >> 1) == 0 ? route(stops, joins) : std::nullopt) {
          found.push_back(std::move(*made));
        }
      }
    }
    return found;
  }

 private:
  const std::optional<TilePass>& pass(const PerAxis& before, const PerAxis& after) {
    const auto [place, is_new] = passes_.try_emplace({before, after});
    if (is_new) {
      place->second = make_pass(shape_, before, after, tile_bits_);
    }
    return place->second;
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as there are passes
  void extend(const PerAxis& order, Stops& stops, int layers, int left, std::set<Stops>& all) {
    const int total = shape_.index_bit_count();
    if (left == 0) {
      all.insert(stops);
      return;
    }
    const int least =
        std::max(std::min(layers + 1, total - left + 1), total - (left - 1) * tile_bits_);
    for (int end = std::max(least, layers); end <= std::min(total - left + 1, layers + tile_bits_);
         ++end) {
      if (const PerAxis done = done_after(shape_, order, end); pass(stops.back(), done)) {
        stops.push_back(done);
        extend(order, stops, end, left - 1, all);
        stops.pop_back();
      }
    }
  }

  /// From the output back, changing arrays only where a pass has to.
  [[nodiscard]] std::vector<Store> choose_stores(const std::vector<TilePass>& passes) const {
    const auto other = [](Store store) {
      return store == Store::workspace ? Store::output : Store::workspace;
    };
    std::vector<Store> stores(passes.size() + 1, Store::output);
    for (std::size_t i = passes.size() - 1; i > 0; --i) {
      stores[i] = passes[i].moves(shape_) ? other(stores[i + 1]) : stores[i + 1];
    }
    // The last pass finishes every axis, and so may stay or change.
    if (in_place_ && passes.front().moves(shape_) && stores[1] == Store::output) {
      std::transform(stores.begin() + 1, stores.end() - 1, stores.begin() + 1, other);
    }
    stores.front() = Store::input;
    return stores;
  }

  /// Fitted to an H100.
  [[nodiscard]] double cost(const Launch& launch) const {
    const int thread_bits = tile_bits_ - register_bits(shape_.complex_bytes);
    // The fewer blocks share an SM, the less one's arithmetic hides behind another's loads.
    double sum = thread_bits == max_thread_bits ? 1.15 : 1 + 0.02 * std::abs(thread_bits - 7);
    if (launch.passes.size() == 2) {
      const double fullness =
          static_cast<double>(shape_.complex_bytes << slab_index_bits(shape_, launch).size()) /
          static_cast<double>(slab_bytes_);
      // What passes through another array is written back to it too.
      sum += 0.38 + 0.2 * fullness * fullness + (launch.stores[1] == launch.stores[2] ? 0 : 0.3);
    }
    for (const TilePass& each : launch.passes) {
      const Size rounds = divide_up(each.layer_count(), register_bits(shape_.complex_bytes));
      sum += 0.005 * static_cast<double>(rounds * rounds) +
             1e-4 * each.layer_count() * each.layer_count() +
             0.015 * (line_bits(shape_.complex_bytes) - each.run_bits);
    }
    return sum;
  }

  std::optional<Route> route(const Stops& stops, int joins) {
    std::vector<TilePass> passes;
    for (std::size_t i = 1; i < stops.size(); ++i) {
      if (const auto& each = pass(stops[i - 1], stops[i])) {
        passes.push_back(*each);
      } else {
        return std::nullopt;
      }
    }
    const std::vector<Store> stores = choose_stores(passes);
    Route made{tile_bits_};
    for (int first = 0, end = 0; first < std::ssize(passes); first = end) {
      end = first + 1 + (joins >> first & 1);
      const Launch launch{{passes.begin() + first, passes.begin() + end},
                          {stores.begin() + first, stores.begin() + end + 1}};
      if (end - first == 2 &&
          shape_.complex_bytes << slab_index_bits(shape_, launch).size() > slab_bytes_) {
        return std::nullopt;
      }
      made.cost += cost(launch);
      made.launches.push_back(launch);
    }
    return made;
  }

  const Shape& shape_;
  bool in_place_;
  int tile_bits_;
  Size slab_bytes_;
  std::map<std::pair<PerAxis, PerAxis>, std::optional<TilePass>> passes_;
};

}  // namespace

bool Route::needs_workspace() const {
  return std::ranges::any_of(launches, [](const Launch& launch) {
    return std::ranges::count(launch.stores, Store::workspace) > 0;
  });
}

IndexBits slab_index_bits(const Shape& shape, const Launch& launch) {
  IndexBits index_bits;
  for (IndexBit index_bit = 0;
       index_bit < std::max<Size>(shape.index_bit_count(), std::ssize(launch.passes[0].tile));
       ++index_bit) {
    if (std::ranges::any_of(launch.passes, [&](const TilePass& pass) {
          return pass.has(index_bit) ||
                 shape.position(index_bit, pass.before) != shape.position(index_bit, pass.after);
        })) {
      index_bits.push_back(index_bit);
    }
  }
  return index_bits;
}

std::vector<Route> find_routes(const Shape& shape, bool in_place, int tile_bits, Size slab_bytes) {
  Planner planner(shape, in_place, tile_bits, slab_bytes);
  std::vector<Route> routes;
  int count = 0;
  while (routes.empty()) {
    routes = planner.routes(++count);
  }
  // A third pass may make the slabs small enough for L2.
  if (count == 2) {
    std::ranges::move(planner.routes(3), std::back_inserter(routes));
  }
  return routes;
}

}  // namespace fftarena::kernels::fft::fused
