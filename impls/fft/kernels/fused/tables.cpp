#include "impls/fft/kernels/fused/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fftarena::kernels::fft::fused {
namespace {

/// What each index bit adds to an address.
using Strides = std::array<int, 32>;

Strides memory_strides(const Shape& shape, const PerAxis& done) {
  Strides strides{};
  for (IndexBit index_bit = 0; index_bit < 31; ++index_bit) {
    strides[index_bit] = 1 << shape.position(index_bit, done);
  }
  return strides;
}

/// To the low bits of an axis's frequency.
Strides frequency_strides(const Shape& shape, int axis, int layers) {
  Strides strides{};
  for (int layer = 0; layer < layers; ++layer) {
    strides[shape.index_bit(axis, layer)] = 1 << layer;
  }
  return strides;
}

/// The writer's lanes take the banks in order. Each other lane of the reader's is padded onto the
/// banks of one that the reader does not have, so neither side has a conflict.
Strides exchange_strides(const Shape& shape, const Round& writer, const Round& reader, int& size) {
  const int banks = line_bits(shape.complex_bytes);
  const auto is_lane = [&](const Round& round, IndexBit index_bit) {
    return std::count(round.threads.begin(), round.threads.begin() + banks, index_bit) > 0;
  };
  IndexBits order = writer.threads;
  order.insert(order.end(), writer.registers.begin(), writer.registers.end());
  std::stable_partition(order.begin() + banks, order.end(),
                        [&](IndexBit index_bit) { return !is_lane(reader, index_bit); });
  Strides strides{};
  std::vector<int> free_banks;
  const auto element = static_cast<int>(shape.complex_bytes);
  size = element;
  for (const IndexBit index_bit : order) {
    strides[index_bit] = size;
    if (is_lane(writer, index_bit) && !is_lane(reader, index_bit)) {
      free_banks.push_back(size);
    } else if (!is_lane(writer, index_bit) && is_lane(reader, index_bit)) {
      strides[index_bit] = static_cast<int>(round_up(size, element << banks)) + free_banks.back();
      free_banks.pop_back();
    }
    size += strides[index_bit];
  }
  return strides;
}

/// Of the index bits whose bits are set in `number`.
int sum(const Strides& strides, const IndexBits& index_bits, int number) {
  int total = 0;
  for (std::size_t bit = 0; bit < index_bits.size(); ++bit) {
    total += (number >> bit & 1) * strides[index_bits[bit]];
  }
  return total;
}

void add_row(std::vector<ThreadPart>& rows, const IndexBits& threads, const Strides& read,
             const Strides& write, const std::array<Strides, 2>& frequency) {
  for (int i = 0; i < row_length; ++i) {
    const int thread = i < 32 ? i : 32 * (i - 32);
    rows.push_back({sum(read, threads, thread),
                    sum(write, threads, thread),
                    {{sum(frequency[0], threads, thread), sum(frequency[1], threads, thread)}}});
  }
}

void add_rounds(Tables& tables, const Shape& shape, const TilePass& pass, PassCode& code) {
  const std::vector<Round> rounds = plan_rounds(shape, pass);
  code.round_count = static_cast<int>(rounds.size());
  code.first_row = static_cast<int>(tables.rows.size() / row_length);
  Strides read = memory_strides(shape, pass.before);
  for (int number = 0; number < code.round_count; ++number) {
    const Round& round = rounds[number];
    int size = 0;
    const Strides write = number + 1 < code.round_count
                              ? exchange_strides(shape, round, rounds[number + 1], size)
                              : memory_strides(shape, pass.after);
    tables.exchange_bytes = std::max(tables.exchange_bytes, size);
    RoundCode& own = code.rounds[number];
    own.split = round.groups[0].count;
    std::array<Strides, 2> frequency{};
    for (int i = 0; i < 2; ++i) {
      const Group& group = round.groups[i];
      own.carries[i] = group.axis == pass.carried(shape).axis ? -1 : 0;
      frequency[i] = frequency_strides(shape, group.axis, group.first);
      for (int layer = group.first; layer < group.first + group.count; ++layer) {
        own.twiddles[own.layers++] = tables.twiddle_count();
        tables.segments.push_back({layer, tables.twiddle_count(), 1 << group.first});
      }
    }
    for (int bit = 0; bit < std::ssize(round.registers); ++bit) {
      own.read[bit] = read[round.registers[bit]];
      own.write[bit] = write[round.registers[bit]];
    }
    add_row(tables.rows, round.threads, read, write, frequency);
    read = write;
  }
}

/// A slab's tiles come together, and within that, neighbours in memory.
void add_tiles(Tables& tables, const Shape& shape, const TilePass& pass, const IndexBits& slab,
               bool by_output) {
  IndexBits others;
  for (int bit = 0; bit < shape.index_bit_count(); ++bit) {
    if (const IndexBit index_bit = shape.index_bit_at(bit, by_output ? pass.after : pass.before);
        !pass.has(index_bit)) {
      others.push_back(index_bit);
    }
  }
  std::ranges::stable_partition(
      others, [&](IndexBit index_bit) { return std::ranges::count(slab, index_bit) > 0; });
  const Group carried = pass.carried(shape);
  const Strides read = memory_strides(shape, pass.before);
  const Strides write = memory_strides(shape, pass.after);
  const Strides frequency = frequency_strides(shape, carried.axis, carried.first);
  for (int tile = 0; tile < 1 << others.size(); ++tile) {
    tables.tiles.push_back(
        {sum(read, others, tile), sum(write, others, tile), sum(frequency, others, tile)});
  }
}

}  // namespace

Tables::Tables(const Shape& shape, const Launch& launch) {
  const IndexBits slab = slab_index_bits(shape, launch);
  const auto tile_bits = static_cast<int>(launch.passes[0].tile.size());
  code.pass_count = static_cast<int>(launch.passes.size());
  for (int i = 0; i < code.pass_count; ++i) {
    add_rounds(*this, shape, launch.passes[i], code.passes[i]);
    add_tiles(*this, shape, launch.passes[i], slab, i > 0);
  }
  code.elements = shape.elements();
  code.tile_count = static_cast<int>(divide_up(code.elements, Size{1} << tile_bits));
  code.unit_elements = std::max(shape.index_bit_count(), tile_bits);
  code.unit_tiles = code.unit_elements - tile_bits;
  code.slab_tiles = static_cast<int>(slab.size()) - tile_bits;
  code.row_count = static_cast<int>(rows.size() / row_length);
}

template <class Real>
std::vector<Complex<Real>> Tables::twiddles(int sign) const {
  // An empty table would have no address.
  std::vector<Complex<Real>> table(std::max(twiddle_count(), 1));
  for (const Segment& segment : segments) {
#pragma omp parallel for if (segment.count > 4096)
    for (int k = 0; k < segment.count; ++k) {
      const long double angle =
          sign * std::ldexp(std::numbers::pi_v<long double> * k, -segment.layer);
      table[segment.start + k] = {static_cast<Real>(std::cos(angle)),
                                  static_cast<Real>(std::sin(angle))};
    }
  }
  return table;
}

template std::vector<Complex<float>> Tables::twiddles(int sign) const;
template std::vector<Complex<double>> Tables::twiddles(int sign) const;

}  // namespace fftarena::kernels::fft::fused
