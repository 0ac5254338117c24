#include "impls/fft/kernels/fused/pass.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "impls/fft/kernels/fused/code.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

/// Whether the twiddles of a group depend on a index bit.
bool precedes(const Shape& shape, IndexBit index_bit, const Group& group) {
  return group.count > 0 && index_bit >= shape.index_bit(group.axis, 0) &&
         index_bit < shape.index_bit(group.axis, group.first);
}

/// Gives the registers their groups' index bits, and then the highest of those that leave a
/// thread's twiddles alike. False if there are too few.
bool assign_index_bits(const Shape& shape, const TilePass& pass, const PerAxis& done,
                       Round& round) {
  round.registers.clear();
  for (const Group& group : round.groups) {
    for (int layer = group.first; layer < group.first + group.count; ++layer) {
      round.registers.push_back(shape.index_bit(group.axis, layer));
    }
  }
  const auto is_held = [&](IndexBit index_bit) {
    return std::ranges::count(round.registers, index_bit) > 0;
  };
  const auto is_full = [&] {
    return std::ssize(round.registers) == register_bits(shape.complex_bytes);
  };
  round.threads = pass.tile;
  std::ranges::sort(round.threads, {},
                    [&](IndexBit index_bit) { return shape.position(index_bit, done); });
  for (auto index_bit = round.threads.rbegin(); index_bit != round.threads.rend() && !is_full();
       ++index_bit) {
    if (!is_held(*index_bit) && !precedes(shape, *index_bit, round.groups[0]) &&
        !precedes(shape, *index_bit, round.groups[1])) {
      round.registers.push_back(*index_bit);
    }
  }
  std::erase_if(round.threads, is_held);
  return is_full();
}

/// Finds the groups of each round, from the last back and the largest first. The last have the
/// longest tables of twiddles, which are shortest if those rounds are full.
class RoundSearch {
 public:
  /// The lowest `run_bits` of each address must be lanes.
  RoundSearch(const Shape& shape, const TilePass& pass, int count, int run_bits)
      : shape_(shape), pass_(pass), run_bits_(run_bits), rounds_(count) {}

  std::optional<std::vector<Round>> find() {
    return fill(static_cast<int>(rounds_.size()) - 1, pass_.after) ? std::optional(rounds_)
                                                                   : std::nullopt;
  }

 private:
  [[nodiscard]] bool frees_the_lanes(const Round& round, const PerAxis& done) const {
    return std::ranges::all_of(round.registers, [&](IndexBit index_bit) {
      return shape_.position(index_bit, done) >= run_bits_;
    });
  }

  /// Tries the groups of `count` layers each on two axes.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as there are rounds
  bool attempt(int number, PerAxis done, const std::array<int, 2>& axes,
               const std::array<int, 2>& counts) {
    Round& round = rounds_[number];
    for (int i = 0; i < 2; ++i) {
      done[axes[i]] -= counts[i];
      if (done[axes[i]] < pass_.before[axes[i]]) {
        return false;
      }
      round.groups[i] = {axes[i], done[axes[i]], counts[i]};
    }
    if ((number == 0 && done != pass_.before) ||
        !assign_index_bits(shape_, pass_, number == 0 ? pass_.before : pass_.after, round) ||
        (number + 1 == std::ssize(rounds_) && !frees_the_lanes(round, pass_.after))) {
      return false;
    }
    return number == 0 ? frees_the_lanes(round, done) : fill(number - 1, done);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  bool fill(int number, const PerAxis& done) {
    if (!seen_.emplace(number, done).second) {
      return false;
    }
    for (int layers = register_bits(shape_.complex_bytes); layers >= 0; --layers) {
      for (int second = 0; 2 * second <= layers; ++second) {
        for (int pair = 0; pair < 6; ++pair) {
          const int axis = pair / 2;
          if (attempt(number, done, {axis, (axis + 1 + pair % 2) % 3}, {layers - second, second})) {
            return true;
          }
        }
      }
    }
    return false;
  }

  const Shape& shape_;
  const TilePass& pass_;
  int run_bits_;
  std::vector<Round> rounds_;
  std::set<std::pair<int, PerAxis>> seen_;
};

}  // namespace

int TilePass::layer_count() const {
  return after[0] + after[1] + after[2] - before[0] - before[1] - before[2];
}

Group TilePass::carried(const Shape& shape) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (before[axis] > 0 && before[axis] < shape.bits[axis]) {
      return {axis, before[axis], after[axis] - before[axis]};
    }
  }
  return {};
}

bool TilePass::has(IndexBit index_bit) const {
  return std::ranges::count(tile, index_bit) > 0;
}

bool TilePass::moves(const Shape& shape) const {
  for (IndexBit index_bit = 0; index_bit < shape.index_bit_count(); ++index_bit) {
    if (!has(index_bit) && shape.position(index_bit, before) != shape.position(index_bit, after)) {
      return true;
    }
  }
  return false;
}

std::optional<TilePass> make_pass(const Shape& shape, const PerAxis& before, const PerAxis& after,
                                  int tile_bits) {
  TilePass pass{before, after};
  for (int axis = 0; axis < 3; ++axis) {
    for (int layer = before[axis]; layer < after[axis]; ++layer) {
      pass.tile.push_back(shape.index_bit(axis, layer));
    }
  }
  if (std::ssize(pass.tile) > tile_bits) {
    return std::nullopt;
  }
  const int line = line_bits(shape.complex_bytes);
  for (int bit = 0; bit < line || std::ssize(pass.tile) < tile_bits; ++bit) {
    const std::array lowest{shape.index_bit_at(bit, before), shape.index_bit_at(bit, after)};
    for (const IndexBit index_bit : lowest) {
      if (!pass.has(index_bit) && std::ssize(pass.tile) < tile_bits) {
        pass.tile.push_back(index_bit);
      }
    }
    pass.run_bits +=
        bit < line && bit == pass.run_bits && pass.has(lowest[0]) && pass.has(lowest[1]) ? 1 : 0;
  }
  const auto is_free = [&](IndexBit index_bit) {
    return !precedes(shape, index_bit, pass.carried(shape));
  };
  const bool fills_registers =
      std::ranges::count_if(pass.tile, is_free) >= register_bits(shape.complex_bytes);
  return fills_registers && pass.run_bits >= line - 1 ? std::optional(pass) : std::nullopt;
}

std::vector<Round> plan_rounds(const Shape& shape, const TilePass& pass) {
  // A single round's lanes would have to suit both sides.
  bool keeps_lanes = true;
  for (int bit = 0; bit < pass.run_bits; ++bit) {
    keeps_lanes =
        keeps_lanes && shape.index_bit_at(bit, pass.before) == shape.index_bit_at(bit, pass.after);
  }
  for (int count = keeps_lanes ? 1 : 2; count <= max_rounds; ++count) {
    // Half a line costs less than another exchange.
    for (int run_bits = pass.run_bits; run_bits >= line_bits(shape.complex_bytes) - 1; --run_bits) {
      if (auto rounds = RoundSearch(shape, pass, count, run_bits).find()) {
        return *rounds;
      }
    }
  }
  throw std::logic_error("a pass needs more rounds than the kernel takes");
}

}  // namespace fftarena::kernels::fft::fused
