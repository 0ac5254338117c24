#include "impls/fft/kernels/mixed/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "impls/fft/kernels/mixed/cost.hpp"
#include "impls/fft/kernels/mixed/cuts.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

Size data_bytes(const Transform& transform) {
  return transform.points() * transform.members() * transform.complex_bytes() /
         (transform.is_real ? 2 : 1);
}

/// No pass moves less than a copy of so many bytes does.
Size least_bytes(const Transform& transform, const Bands& bands) {
  return data_bytes(transform) / (bands.input.count + bands.output.count > 0 ? 2 : 1);
}

/// Threads, blocks for each SM, and the values in f32 that the registers of so many threads hold.
struct Occupancy {
  int threads;
  int per_sm;
  int values;
};

constexpr auto occupancies = std::to_array<Occupancy>({{128, 4, 32},
                                                       {256, 2, 32},
                                                       {512, 1, 32},
                                                       {128, 3, 32},
                                                       {128, 5, 25},
                                                       {192, 3, 25},
                                                       {128, 6, 20},
                                                       {256, 3, 20},
                                                       {384, 2, 20},
                                                       {256, 4, 16},
                                                       {512, 2, 16},
                                                       {1024, 1, 16}});
/// Data that would not fill the device may take smaller tiles.
constexpr auto small_occupancies =
    std::to_array<Occupancy>({{64, 16, 16}, {128, 8, 16}, {256, 4, 8}});

std::vector<Block> blocks_for(const Transform& transform, const Limits& limits) {
  std::vector<Occupancy> wanted(occupancies.begin(), occupancies.end());
  if (limits.threads > 0) {
    wanted = {{limits.threads, 512 / limits.threads, max_radix}};
  } else if (data_bytes(transform) < 128 * kibibyte * limits.sm_count) {
    wanted.insert(wanted.end(), small_occupancies.begin(), small_occupancies.end());
  }
  const Size real_bytes = transform.complex_bytes() / 2;
  std::vector<Block> blocks;
  for (const auto& [threads, per_sm, values] : wanted) {
    // The system takes 1 KiB for each block.
    const Size share = limits.shared_bytes_per_sm / per_sm / 128 * 128 - kibibyte;
    blocks.push_back({threads, per_sm, std::max(values * max_values(real_bytes) / max_radix, 8), 1,
                      std::min(share, limits.shared_bytes_per_block), real_bytes});
  }
  return blocks;
}

/// The routes that have the same cuts.
class Router {
 public:
  Router(const Transform& transform, const Bands& bands, const Cuts& cuts, const Limits& limits,
         const std::vector<Block>& blocks)
      : layouts_(transform, bands, cuts.parts),
        stops_(cuts.stops),
        limits_(limits),
        blocks_(blocks) {}

  /// Bit i of `joins` says that passes i and i + 1 share a launch. Empty unless it costs less than
  /// `limit`.
  [[nodiscard]] std::optional<Route> route(unsigned joins, double limit) const {
    const std::vector<Store> stores = choose_stores(joins);
    Route made;
    for (int first = 0, end = 0; first < pass_count(); first = end) {
      end = first + 1 + std::countr_one(joins >> first);
      auto launch = make_launch(first, {stores.begin() + first, stores.begin() + end + 1});
      if (!launch) {
        return std::nullopt;
      }
      made.cost += launch->cost * (stores[end].kind == Store::whole ? workspace_penalty() : 1);
      made.launches.push_back(std::move(*launch));
      if (made.cost + least_time(least_bytes(transform(), layouts_.bands()), pass_count() - end,
                                 std::popcount(joins >> end), limits_.sm_count) >=
          limit) {
        return std::nullopt;
      }
    }
    return made;
  }

  [[nodiscard]] int pass_count() const { return static_cast<int>(stops_.size()) - 1; }

 private:
  [[nodiscard]] const Transform& transform() const { return layouts_.transform(); }

  /// Memory is worth some time, and much where the device may not have it.
  [[nodiscard]] double workspace_penalty() const {
    return data_bytes(transform()) > 4 * gibibyte && !transform().is_complex_to_real() ? 3 : 1.03;
  }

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
    const bool output_has_room =
        !transform().is_complex_to_real() && layouts_.bands().output.count == 0;
    while (output_has_room && first_output > 1 && !moves(first_output - 1)) {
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

  /// Lays out the rings, and returns the copies that a full L2 costs after each pass.
  /// Empty if they cannot meet there.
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
      cost = std::max(cost, crowding(fullness, stores[i].kind == Store::ring));
      if (stores[i].kind == Store::ring) {
        stores[i] = {Store::ring, std::move(slab.strides), round_up(slab.reals, 64)};
      }
    }
    return cost;
  }

  /// A cluster serves a pass whose tile, with runs of a cache line, is too large for one block.
  [[nodiscard]] std::vector<Block> with_clusters(const Outline& outline) const {
    const Pass& pass = outline.pass;
    const bool is_contiguous = pass.factors[0].step.read == 2 && pass.factors[0].step.write == 2;
    const Size wanted = pass.elements() * (is_contiguous ? 1 : 128 / transform().complex_bytes());
    const Size dealt = pass.slowest_factor().length;
    std::vector<Block> all = blocks_;
    for (Block block : blocks_) {
      if (limits_.cluster > 1) {
        all.push_back(block);
        all.back().cluster = limits_.cluster;
      }
      bool is_enough =
          limits_.cluster > 0 || block.per_sm == 1 || block.max_elements() * 3 / 4 >= wanted;
      while (!is_enough && ++block.cluster <= limits_.max_cluster) {
        if (dealt % block.cluster == 0) {
          all.push_back(block);
          is_enough = block.max_elements() * 3 / 4 >= wanted;
        }
      }
    }
    return all;
  }

  [[nodiscard]] std::optional<Launch> make_launch(int first, std::vector<Store> stores) const {
    const std::vector<bool> in_slab = slab_indices(first, stores);
    const std::optional<double> crowded = join(first, in_slab, stores);
    if (!crowded) {
      return std::nullopt;
    }
    std::vector<Outline> outlines;
    for (std::size_t i = 0; i + 1 < stores.size(); ++i) {
      outlines.push_back(outline_of(layouts_, stops_[first + i], stops_[first + i + 1],
                                    stores[i].strides, stores[i + 1].strides, in_slab));
    }
    std::optional<Launch> best;
    for (const Block& block : outlines.size() > 1 ? blocks_ : with_clusters(outlines[0])) {
      Launch launch{block, {}, {}, 0};
      std::vector<Demand> demands;
      for (std::size_t i = 0; i < outlines.size() && launch.passes.size() == i; ++i) {
        const bool writes_l2 = i + 1 < outlines.size();
        if (auto pass = make_pass(outlines[i], {block, limits_.sm_count, i > 0, writes_l2,
                                                writes_l2 ? *crowded : 0})) {
          demands.push_back(pass->demand);
          launch.passes.push_back(std::move(*pass));
        }
      }
      if (launch.passes.size() == outlines.size()) {
        const bool is_unwanted = limits_.cluster > 0 && block.cluster != limits_.cluster;
        launch.cost = time_of(demands, block, limits_.sm_count) * (is_unwanted ? 100 : 1);
        if (!best || launch.cost < best->cost) {
          best = std::move(launch);
        }
      }
    }
    if (best) {
      best->stores = std::move(stores);
    }
    return best;
  }

  Layouts layouts_;
  std::vector<int> stops_;
  const Limits& limits_;
  const std::vector<Block>& blocks_;
};

std::vector<Cuts> cuts_for(const Transform& transform, const Limits& limits,
                           const std::vector<Block>& blocks) {
  const auto [smallest, largest] = std::ranges::minmax(blocks, {}, &Block::max_elements);
  std::vector<Cuts> all;
  const Size most =
      std::max(largest.max_elements(),
               transform.is_real ? 0 : largest.max_elements() / 3 * limits.max_cluster);
  for (Size power = std::bit_floor<std::uint64_t>(smallest.max_elements() / 2); power / 2 < most;
       power *= 2) {
    for (const Size run_bytes : {32, 64, 128}) {
      for (const Size capacity : {power, power * 3 / 2}) {
        add_cuts(transform, std::min(capacity, most * 7 / 8), run_bytes / transform.complex_bytes(),
                 all);
      }
    }
  }
  return all;
}

}  // namespace

std::vector<Route> find_routes(const Transform& transform, const Limits& limits, Size count,
                               const Bands& bands) {
  const std::vector<Block> blocks = blocks_for(transform, limits);
  const std::vector<Cuts> all = cuts_for(transform, limits, blocks);
  struct Candidate {
    const Cuts* cuts;
    unsigned joins;
    double least;
  };
  std::vector<Candidate> candidates;
  for (const Cuts& cuts : all) {
    const int passes = static_cast<int>(cuts.stops.size()) - 1;
    for (unsigned joins = 0; joins < 1U << (passes - 1); ++joins) {
      candidates.push_back({&cuts, joins,
                            least_time(least_bytes(transform, bands), passes, std::popcount(joins),
                                       limits.sm_count)});
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::least);
  std::vector<Route> routes;
  for (const auto& [cuts, joins, least] : candidates) {
    const double limit = std::ssize(routes) < count ? HUGE_VAL : routes.back().cost;
    if (least >= limit) {
      break;
    }
    if (auto route = Router(transform, bands, *cuts, limits, blocks).route(joins, limit)) {
      const auto place = std::ranges::upper_bound(routes, route->cost, {}, &Route::cost);
      routes.insert(place, std::move(*route));
      routes.resize(std::min(std::ssize(routes), count));
    }
  }
  return routes;
}

}  // namespace fftarena::kernels::fft::mixed
