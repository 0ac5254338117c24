#include "impls/fft/kernels/mixed/planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "impls/fft/kernels/mixed/cuts.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

/// An SM's registers hold so many threads of 128 registers.
constexpr int threads_per_sm = 512;

Size data_bytes(const Transform& transform) {
  return transform.points() * transform.members() * transform.complex_bytes() /
         (transform.is_real ? 2 : 1);
}

/// Smallest first. Data that would not fill the device gets smaller tiles.
std::vector<Block> blocks_for(const Transform& transform, const Limits& limits) {
  const Size real_bytes = transform.complex_bytes() / 2;
  const bool is_small = data_bytes(transform) < 64 * kibibyte * limits.sm_count;
  std::vector<Block> blocks;
  for (int threads = 32; threads <= threads_per_sm; threads *= 2) {
    if (limits.threads > 0 ? threads == limits.threads : threads >= (is_small ? 64 : 128)) {
      // The system takes 1 KiB for each block.
      const Size share = limits.shared_bytes_per_sm * threads / threads_per_sm - kibibyte;
      blocks.push_back({threads, max_values(real_bytes) / (is_small ? 2 : 1),
                        std::min(share, limits.shared_bytes_per_block), real_bytes});
    }
  }
  return blocks;
}

/// The routes that have the same cuts.
class Router {
 public:
  Router(const Transform& transform, const Cuts& cuts, const Limits& limits)
      : layouts_(transform, cuts.parts),
        stops_(cuts.stops),
        limits_(limits),
        blocks_(blocks_for(transform, limits)) {}

  /// Bit i of `joins` says that passes i and i + 1 share a launch.
  [[nodiscard]] std::optional<Route> route(unsigned joins) const {
    const std::vector<Store> stores = choose_stores(joins);
    Route made;
    for (int first = 0, end = 0; first < pass_count(); first = end) {
      end = first + 1 + std::countr_one(joins >> first);
      auto launch = make_launch(first, {stores.begin() + first, stores.begin() + end + 1});
      if (!launch) {
        return std::nullopt;
      }
      made.cost += launch->cost;
      made.launches.push_back(std::move(*launch));
    }
    return made;
  }

  [[nodiscard]] int pass_count() const { return static_cast<int>(stops_.size()) - 1; }

 private:
  [[nodiscard]] const Transform& transform() const { return layouts_.transform(); }

  /// Whether a pass writes its tiles to other places than it read them from.
  [[nodiscard]] bool moves(int pass) const {
    return layouts_.is_within_axis(stops_[pass + 1]) || layouts_.is_within_real_axis(stops_[pass]);
  }

  /// Data between passes lies in the caller's arrays as far as it can: from the output back while
  /// no pass moves it, and in place, from the input on.
  [[nodiscard]] std::vector<Store> choose_stores(unsigned joins) const {
    const bool in_place = transform().in_place;
    const auto is_joined = [&](int store) { return (joins >> (store - 1) & 1) != 0; };
    int last_input = 0;
    while (in_place && last_input + 1 < pass_count() && !moves(last_input)) {
      ++last_input;
    }
    int first_output = pass_count();
    while (!transform().is_complex_to_real() && first_output > 1 && !moves(first_output - 1)) {
      --first_output;
    }
    // In place, a launch that moves data could overwrite what it has yet to read.
    int launch_start = first_output - 1;
    while (launch_start > 0 && is_joined(launch_start)) {
      --launch_start;
    }
    if (in_place && launch_start <= last_input && layouts_.is_within_axis(stops_[first_output])) {
      ++first_output;
    }
    std::vector<Store> stores;
    for (int i = 0; i <= pass_count(); ++i) {
      if (i >= first_output || (i > 0 && i <= last_input && !transform().is_complex_to_real())) {
        stores.push_back({Store::output, layouts_.in_output(stops_[i])});
      } else if (i <= last_input) {
        stores.push_back({Store::input, layouts_.in_input(stops_[i])});
      } else if (is_joined(i)) {
        stores.push_back({Store::ring});
      } else {
        auto all = layouts_.packed(stops_[i], std::vector(layouts_.index_count(), true));
        stores.push_back({Store::whole, std::move(all.strides), all.reals});
      }
    }
    return stores;
  }

  /// A slab has the parts that its launch transforms, and whatever shares cache lines with them.
  [[nodiscard]] std::vector<bool> slab_indices(int first, const std::vector<Store>& stores) const {
    const Size line = 128 / (transform().complex_bytes() / 2);
    std::vector<bool> in_slab(layouts_.index_count());
    for (int i = 0; i < layouts_.index_count(); ++i) {
      in_slab[i] = stores.size() == 2 ||
                   (i >= stops_[first] && i < stops_[first + stores.size() - 1]) ||
                   std::min(stores.front().strides[i], stores.back().strides[i]) < line;
    }
    return in_slab;
  }

  /// What the passes after the first add by going through L2. Empty if they cannot.
  [[nodiscard]] std::optional<double> join(int first, const std::vector<bool>& in_slab,
                                           std::vector<Store>& stores) const {
    const int count = static_cast<int>(stores.size()) - 1;
    const int begin = stops_[first];
    const int end = stops_[first + count];
    // Slabs within the real axis would not be slabs of another axis's pass.
    const bool cuts_real_axis =
        layouts_.is_within_real_axis(begin) || layouts_.is_within_real_axis(end);
    if (count > max_passes ||
        (cuts_real_axis && layouts_.parts()[begin].axis != layouts_.parts()[end - 1].axis)) {
      return std::nullopt;
    }
    double cost = 0;
    for (int i = 1; i < count; ++i) {
      auto slab = layouts_.packed(stops_[first + i], in_slab);
      const Size bytes = slab.reals * transform().complex_bytes() / 2;
      if (bytes > limits_.slab_bytes || data_bytes(transform()) <= limits_.slab_bytes) {
        return std::nullopt;
      }
      const double fullness =
          static_cast<double>(bytes * (count - 1)) / static_cast<double>(limits_.slab_bytes);
      cost += (i == 1 ? 0.38 : 0.7) + 0.2 * fullness * fullness;
      if (stores[i].kind == Store::ring) {
        stores[i] = {Store::ring, std::move(slab.strides), round_up(slab.reals, 64)};
        // A ring that does not stay in L2 is written back to memory.
        cost += std::min(0.3, fullness);
      }
    }
    return cost;
  }

  /// The constants are estimates. Some are the power-of-two kernel's, and none is fitted to this
  /// one.
  [[nodiscard]] std::optional<Launch> make_launch(int first, std::vector<Store> stores) const {
    const std::vector<bool> in_slab = slab_indices(first, stores);
    const std::optional<double> joined_cost = join(first, in_slab, stores);
    std::optional<Launch> best;
    for (const Block& block : blocks_) {
      // The fewer blocks share an SM, the less one's arithmetic hides behind another's loads.
      const double alone = block.threads == threads_per_sm ? 1.15 : 1 + block.threads * 1e-4;
      if (!joined_cost || (best && best->cost < alone + *joined_cost)) {
        break;
      }
      Launch launch{block, threads_per_sm / block.threads, {}, {}, alone + *joined_cost};
      for (std::size_t i = 0; i + 1 < stores.size(); ++i) {
        if (auto pass = make_pass(layouts_, stops_[first + i], stops_[first + i + 1],
                                  stores[i].strides, stores[i + 1].strides, in_slab, block)) {
          const auto tiles = static_cast<double>(length_of(pass->tiles) * length_of(pass->slabs));
          const double idle = std::log2(std::max(1.0, limits_.sm_count / tiles));
          launch.cost += pass->cost + 0.1 * idle;
          launch.passes.push_back(std::move(*pass));
        }
      }
      if (launch.passes.size() + 1 == stores.size() && (!best || launch.cost < best->cost)) {
        best = std::move(launch);
      }
    }
    if (best) {
      best->stores = std::move(stores);
    }
    return best;
  }

  Layouts layouts_;
  std::vector<int> stops_;
  Limits limits_;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Route> find_routes(const Transform& transform, const Limits& limits) {
  std::vector<Cuts> all;
  for (const Block& block : blocks_for(transform, limits)) {
    for (const Size run_bytes : {32, 64, 128}) {
      for (const Size capacity : {block.capacity(), block.max_elements()}) {
        add_cuts(transform, capacity, run_bytes / transform.complex_bytes(), all);
      }
    }
  }
  // One pass more than needed may make the slabs small enough for L2.
  std::ranges::stable_sort(all, {}, [](const Cuts& cuts) { return cuts.stops.size(); });
  std::vector<Route> routes;
  for (const Cuts& cuts : all) {
    if (cuts.stops.size() > all.front().stops.size() + 1) {
      break;
    }
    const Router router(transform, cuts, limits);
    for (unsigned joins = 0; joins < 1U << (router.pass_count() - 1); ++joins) {
      if (auto route = router.route(joins)) {
        routes.push_back(std::move(*route));
      }
    }
  }
  std::ranges::stable_sort(routes, {}, &Route::cost);
  return routes;
}

}  // namespace fftarena::kernels::fft::mixed
