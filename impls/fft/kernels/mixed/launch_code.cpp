#include "impls/fft/kernels/mixed/launch_code.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fftarena::kernels::fft::mixed {
namespace {

/// Without the last one's length, which the kernel does not need.
Digits open_ended(const std::vector<Digit>& digits) {
  Digits list = listed(joined(digits));
  if (list.count > 0) {
    list.items[static_cast<int>(list.count) - 1].length = 0;
  }
  return list;
}

template <class Code>
std::string constant(const char* type, const std::string& name, const Code& code) {
  const auto fields = std::bit_cast<std::array<Size, sizeof(Code) / sizeof(Size)>>(code);
  return fmt::format("__device__ constexpr {} {} = {{{}}};\n", type, name, fmt::join(fields, ","));
}

Size sum_of(const std::vector<Size>& counts) {
  return std::accumulate(counts.begin(), counts.end(), Size{0});
}

}  // namespace

LaunchCode::LaunchCode(const Launch& launch, int sign, bool scales)
    : block(launch.block), slab_count(length_of(launch.passes.front().slabs)) {
  const auto slot = [](const Store& store) { return store.kind == Store::ring ? store.reals : 0; };
  for (std::size_t i = 0; i < launch.passes.size(); ++i) {
    const Pass& pass = launch.passes[i];
    Rounds& made = rounds.emplace_back(pass, block, sign);
    std::vector<Digit> tiles = pass.tiles;
    tiles.insert(tiles.begin(), {block.cluster, made.rank_step, mirror::unchanged});
    passes.push_back({open_ended(tiles), open_ended(pass.slabs), slot(launch.stores[i]),
                      slot(launch.stores[i + 1]), block.threads, block.cluster, made.block_bytes,
                      pass.ragged_length > 0 ? pass.spectators.back().length : 0, made.runs});
    tile_counts.push_back(length_of(tiles));
    const bool is_last = i + 1 == launch.passes.size();
    made.codes.back().is_scaled = (scales && is_last) || pass.target.form == form::paired ? 1 : 0;
    shared_bytes = std::max(shared_bytes, made.shared_bytes);
  }
  if (passes.size() > 1) {
    const Store::Kind kind = launch.stores[1].kind;
    const bool is_in_place = kind == launch.stores[0].kind || kind == Store::same;
    rounds.front().codes.front().source.streams = is_in_place ? 0 : 1;
    rounds.back().codes.back().target.streams = 1;
  }
}

std::string LaunchCode::source() const {
  std::string constants;
  std::string body;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    constants += constant("PassCode", fmt::format("pass_{}", i), passes[i]);
    body += fmt::format(
        "    if (task.pass == {0}) {{\n"
        "      const Tile<Real> tile(pass_{0}, arguments.passes[{0}], task);\n",
        i);
    for (std::size_t j = 0; j < rounds[i].codes.size(); ++j) {
      const RoundCode& code = rounds[i].codes[j];
      const std::string name = fmt::format("round_{}_{}", i, j);
      constants += constant("RoundCode", name, code);
      if (j > 0) {
        body +=
            j > 1 ? "      __syncthreads();\n"
                  : fmt::format("      end_first_round(pass_{}, tile);\n      once_loaded();\n", i);
      }
      body += fmt::format("      run_round<{0}<Real, {1}, {2}>, {1}>(tile, {3});\n",
                          is_mirror_round(code) ? "MirrorPairs" : "Butterfly", name, code.radix,
                          j > 0 ? "Nothing()" : "while_loading");
    }
    body += "      return;\n    }\n";
  }
  return fmt::format(
      "#include \"impls/fft/kernels/mixed/kernel.hpp\"\n"
      "using namespace fftarena;\n"
      "using namespace fftarena::kernels::fft::mixed;\n"
      "using Real = {};\n"
      "{}"
      "extern \"C\" __global__ void {} __launch_bounds__({}, {}) {}(const Arguments arguments) {{\n"
      "  const auto run_tile = [&](const Task& task, auto while_loading, auto once_loaded) {{\n"
      "{}"
      "  }};\n"
      "  overlap_launches();\n"
      "  {};\n"
      "}}\n",
      block.real_bytes == 4 ? "float" : "double", constants,
      block.cluster > 1 ? fmt::format("__cluster_dims__({}, 1, 1)", block.cluster) : "",
      block.threads, block.per_sm, kernel_name, body,
      passes.size() > 1 ? "run_tasks(arguments, run_tile)"
                        : "run_block<Real>(pass_0, arguments, run_tile)");
}

Schedule::Schedule(const LaunchCode& code, Size block_count)
    : tile_counts_(code.tile_counts), slab_count_(static_cast<int>(code.slab_count)) {
  for (const PassCode& pass : code.passes) {
    writes_ring_.push_back(pass.write_slot > 0);
  }
  // With a shorter lead, the next pass waits. With a longer one, L2 has more to hold, which matters
  // for a ring and for large slabs.
  const bool has_ring = std::ranges::count(writes_ring_, true) > 0;
  const Size slab_bytes = tile_counts_.front() * code.rounds.front().block_bytes;
  const double margin = has_ring || slab_bytes > 3 * mebibyte ? 1.4
                        : slab_bytes > mebibyte               ? 1.8
                                                              : 2.3;
  lead_ = 1 + margin * static_cast<double>(block_count) / static_cast<double>(sum_of(tile_counts_));
  slot_count_ = std::min(slab_count_, static_cast<int>(std::ceil(2 * lead_)));
}

Size Schedule::task_count() const {
  return slab_count_ * sum_of(tile_counts_);
}

std::vector<Task> Schedule::tasks() const {
  const auto pass_count = static_cast<int>(tile_counts_.size());
  const auto whole = [&](int slab, int pass) {
    return Wait{counter_of(slab, pass), static_cast<int>(tile_counts_[pass])};
  };
  std::vector<Task> all(task_count());
  std::array<Task, max_passes> next{};
  for (Task& task : all) {
    int pass = 0;
    double earliest = HUGE_VAL;
    for (int i = 0; i < pass_count; ++i) {
      const double time =
          next[i].slab + next[i].tile / static_cast<double>(tile_counts_[i]) + i * lead_;
      if (next[i].slab < slab_count_ && time < earliest) {
        earliest = time;
        pass = i;
      }
    }
    task = {pass, next[pass].tile, next[pass].slab, next[pass].slab % slot_count_, {}};
    if (pass > 0) {
      task.waits[0] = whole(task.slab, pass - 1);
    }
    if (writes_ring_[pass] && task.slab >= slot_count_) {
      task.waits[1] = whole(task.slab - slot_count_, pass + 1);
    }
    if (++next[pass].tile == tile_counts_[pass]) {
      next[pass].tile = 0;
      ++next[pass].slab;
    }
  }
  return all;
}

}  // namespace fftarena::kernels::fft::mixed
