#include "impls/fft/fused/pass.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "impls/fft/fused/code.hpp"

namespace fftarena::fft::fused {
namespace {

/// Whether the twiddles of a group depend on a wire.
bool precedes(const Shape& shape, Wire wire, const Group& group) {
  return group.count > 0 && wire >= shape.wire(group.axis, 0) &&
         wire < shape.wire(group.axis, group.first);
}

/// Gives the registers their groups' wires, and then the highest of those that leave a thread's
/// twiddles alike. False if there are too few.
bool assign_wires(const Shape& shape, const Pass& pass, const PerAxis& done, Round& round) {
  round.registers.clear();
  for (const Group& group : round.groups) {
    for (int layer = group.first; layer < group.first + group.count; ++layer) {
      round.registers.push_back(shape.wire(group.axis, layer));
    }
  }
  const auto is_held = [&](Wire wire) { return std::ranges::count(round.registers, wire) > 0; };
  const auto is_full = [&] {
    return std::ssize(round.registers) == register_bits(shape.complex_bytes);
  };
  round.threads = pass.tile;
  std::ranges::sort(round.threads, {}, [&](Wire wire) { return shape.position(wire, done); });
  for (auto wire = round.threads.rbegin(); wire != round.threads.rend() && !is_full(); ++wire) {
    if (!is_held(*wire) && !precedes(shape, *wire, round.groups[0]) &&
        !precedes(shape, *wire, round.groups[1])) {
      round.registers.push_back(*wire);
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
  RoundSearch(const Shape& shape, const Pass& pass, int count, int run_bits)
      : shape_(shape), pass_(pass), run_bits_(run_bits), rounds_(count) {}

  std::optional<std::vector<Round>> find() {
    return fill(static_cast<int>(rounds_.size()) - 1, pass_.after) ? std::optional(rounds_)
                                                                   : std::nullopt;
  }

 private:
  [[nodiscard]] bool frees_the_lanes(const Round& round, const PerAxis& done) const {
    return std::ranges::all_of(round.registers,
                               [&](Wire wire) { return shape_.position(wire, done) >= run_bits_; });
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
        !assign_wires(shape_, pass_, number == 0 ? pass_.before : pass_.after, round) ||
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
  const Pass& pass_;
  int run_bits_;
  std::vector<Round> rounds_;
  std::set<std::pair<int, PerAxis>> seen_;
};

}  // namespace

int Pass::layer_count() const {
  return after[0] + after[1] + after[2] - before[0] - before[1] - before[2];
}

Group Pass::carried(const Shape& shape) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (before[axis] > 0 && before[axis] < shape.bits[axis]) {
      return {axis, before[axis], after[axis] - before[axis]};
    }
  }
  return {};
}

bool Pass::has(Wire wire) const {
  return std::ranges::count(tile, wire) > 0;
}

bool Pass::moves(const Shape& shape) const {
  for (Wire wire = 0; wire < shape.wire_count(); ++wire) {
    if (!has(wire) && shape.position(wire, before) != shape.position(wire, after)) {
      return true;
    }
  }
  return false;
}

std::optional<Pass> make_pass(const Shape& shape, const PerAxis& before, const PerAxis& after,
                              int tile_bits) {
  Pass pass{before, after};
  for (int axis = 0; axis < 3; ++axis) {
    for (int layer = before[axis]; layer < after[axis]; ++layer) {
      pass.tile.push_back(shape.wire(axis, layer));
    }
  }
  if (std::ssize(pass.tile) > tile_bits) {
    return std::nullopt;
  }
  const int line = line_bits(shape.complex_bytes);
  for (int bit = 0; bit < line || std::ssize(pass.tile) < tile_bits; ++bit) {
    const std::array lowest{shape.wire_at(bit, before), shape.wire_at(bit, after)};
    for (const Wire wire : lowest) {
      if (!pass.has(wire) && std::ssize(pass.tile) < tile_bits) {
        pass.tile.push_back(wire);
      }
    }
    pass.run_bits +=
        bit < line && bit == pass.run_bits && pass.has(lowest[0]) && pass.has(lowest[1]) ? 1 : 0;
  }
  const auto is_free = [&](Wire wire) { return !precedes(shape, wire, pass.carried(shape)); };
  const bool fills_registers =
      std::ranges::count_if(pass.tile, is_free) >= register_bits(shape.complex_bytes);
  return fills_registers && pass.run_bits >= line - 1 ? std::optional(pass) : std::nullopt;
}

std::vector<Round> plan_rounds(const Shape& shape, const Pass& pass) {
  // A single round's lanes would have to suit both sides.
  bool keeps_lanes = true;
  for (int bit = 0; bit < pass.run_bits; ++bit) {
    keeps_lanes = keeps_lanes && shape.wire_at(bit, pass.before) == shape.wire_at(bit, pass.after);
  }
  for (int count = keeps_lanes ? 1 : 2; count <= most_rounds; ++count) {
    // Half a line costs less than another exchange.
    for (int run_bits = pass.run_bits; run_bits >= line_bits(shape.complex_bytes) - 1; --run_bits) {
      if (auto rounds = RoundSearch(shape, pass, count, run_bits).find()) {
        return *rounds;
      }
    }
  }
  throw std::logic_error("a pass needs more rounds than the kernel takes");
}

}  // namespace fftarena::fft::fused
