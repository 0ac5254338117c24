#include "impls/fft/kernels/mixed/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include <fftarena/runtime/errors.hpp>

#include "impls/fft/kernels/mixed/padding.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

std::complex<long double> root_of_unity(int sign, Size power, Size order) {
  return std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * power / order);
}

struct TileDigit {
  Digit digit;
  /// The part that it belongs to, or null for a spectator.
  const Factor* factor = nullptr;
  /// Its weight in the part's index, before and after the transform.
  Size input_weight = 0;
  Size output_weight = 0;
};

/// A tile's digits in the order of its source, which is also their order in shared memory.
std::vector<TileDigit> digits_of(const Pass& pass) {
  std::vector<TileDigit> digits;
  for (const Factor& factor : pass.factors) {
    Size before = 1;
    for (const Size radix : factor.radices) {
      const Size after = factor.length / before / radix;
      Step step{factor.step.read * after, factor.step.write * before, 0, 0, 0, 0, 0};
      step.frequency = factor.step.frequency * (pass.writes_frequencies() ? before : after);
      digits.push_back({{radix, step, mirror::unchanged}, &factor, after, before});
      before *= radix;
    }
  }
  for (const Digit& spectator : joined(pass.spectators)) {
    digits.push_back({spectator});
  }
  std::ranges::stable_sort(digits, {}, [](const TileDigit& each) { return each.digit.step.read; });
  return digits;
}

/// Chooses a tile's rounds, and the threads' order in each.
class Sweeper {
 public:
  Sweeper(const Pass& pass, const std::vector<TileDigit>& digits, const Block& block)
      : pass_(pass), digits_(digits), real_bytes_(block.real_bytes), cluster_(block.cluster) {}

  [[nodiscard]] std::vector<Sweep> sweeps() const {
    std::vector<Sweep> all;
    for (const int digit : sequence()) {
      all.push_back({digit});
    }
    if (all.empty() ||
        (cluster_ == 1 && needs_own_round(pass_.source, &Step::read, all.front().digit))) {
      all.insert(all.begin(), Sweep{});
    }
    if (needs_own_round(pass_.target, &Step::write, all.back().digit)) {
      all.emplace_back();
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool writes = i > 0 && i + 1 == all.size();
      all[i].lanes = others(all[i].digit);
      if (writes) {
        std::ranges::stable_sort(all[i].lanes, {},
                                 [&](int j) { return digits_[j].digit.step.write; });
      }
      if ((i == 0 && pass_.source.form == form::paired) ||
          (writes && pass_.target.form == form::paired)) {
        // The real axis comes first, and each axis's digits stay together.
        std::ranges::stable_sort(all[i].lanes, {}, [&](int j) {
          const Factor* factor = digits_[j].factor;
          return factor == nullptr ? INT64_MAX
                 : factor->is_real ? -1
                                   : factor - pass_.factors.data();
        });
      }
    }
    return all;
  }

 private:
  /// Each part's digits go from the most significant down. The rounds that touch device memory
  /// transform the slowest part, so that their threads can run along the fastest.
  [[nodiscard]] std::vector<int> sequence() const {
    std::vector<int> order = others(Sweep::none);
    std::erase_if(order, [&](int i) { return digits_[i].factor == nullptr; });
    std::ranges::reverse(order);
    const auto second_part = std::ranges::find_if(
        order, [&](int i) { return digits_[i].factor != digits_[order.front()].factor; });
    if (!order.empty()) {
      std::rotate(order.begin() + 1, second_part, order.end());
    }
    return order;
  }

  [[nodiscard]] std::vector<int> others(int digit) const {
    std::vector<int> all(digits_.size());
    std::iota(all.begin(), all.end(), 0);
    std::erase(all, digit);
    return all;
  }

  /// Whether a round over this digit would access a side in runs that a copy could lengthen.
  [[nodiscard]] bool needs_own_round(const Side& side, Size Step::* field, int digit) const {
    const Size reals = side.form == form::real ? 1 : 2;
    const auto run_bytes = [&](int without) {
      std::vector<Digit> lanes;
      for (const int i : others(without)) {
        lanes.push_back(digits_[i].digit);
      }
      return run_length(lanes, field, reals) * reals * real_bytes_;
    };
    return side.form == form::paired ||
           (run_bytes(digit) < 64 && run_bytes(Sweep::none) > run_bytes(digit));
  }

  const Pass& pass_;
  const std::vector<TileDigit>& digits_;
  Size real_bytes_;
  int cluster_;
};

/// The part whose twiddle factors for a later pass come in the mirror round, since they would spoil
/// the symmetry that it relies on. Null if there is none.
const Factor* twiddled_late(const Pass& pass) {
  const Factor& last = pass.factors.back();
  return pass.target.form == form::paired && last.after > 1 ? &last : nullptr;
}

/// The threads' digits, with the steps that this round uses. The others are 0, so that more join.
std::vector<Digit> lane_digits(const RoundCode& code, const Sweep& sweep,
                               const std::vector<TileDigit>& digits) {
  std::vector<Digit> lanes;
  for (const int i : sweep.lanes) {
    const TileDigit& each = digits[i];
    Digit digit = each.digit;
    digit.step.read *= code.source.form == form::shared ? 0 : 1;
    digit.step.write *= code.target.form == form::shared || code.blocks > 1 ? 0 : 1;
    digit.step.outer *= code.outer.columns > 0 ? 1 : 0;
    digit.step.frequency *= code.source.length + code.target.length > 0 ? 1 : 0;
    if (sweep.digit != Sweep::none && each.factor == digits[sweep.digit].factor &&
        each.input_weight < digits[sweep.digit].input_weight) {
      digit.step.inner = each.input_weight;
    }
    if (is_mirror_round(code) && each.factor != nullptr) {
      const bool is_lowest = (code.sign < 0 ? each.output_weight : each.input_weight) == 1;
      digit.mirror = is_lowest ? mirror::lowest_digit : mirror::higher_digit;
      digit.step.outer = each.factor->after > 1 ? each.output_weight * code.outer.columns : 0;
    }
    lanes.push_back(digit);
  }
  return is_mirror_round(code) ? lanes : joined(lanes);
}

/// A mirror round's item takes several rows, from the threads' last digit, and finds their places
/// with little more arithmetic than one row's.
void take_rows(RoundCode& code, Digit& last, const Block& block) {
  code.radix = mirror_rows(last.length, block, code.sign < 0);
  last.length /= code.radix;
  code.step = scaled(last.step, last.length);
  code.mirror = last.mirror;
}

/// The powers in the rows of a butterfly's table.
std::vector<Size> powers_for(Size radix) {
  const int low = low_powers(static_cast<int>(radix));
  std::vector<Size> powers;
  for (Size k = 1; k < radix; k += k < low ? 1 : low) {
    powers.push_back(k);
  }
  return powers;
}

/// Loads from device memory go out together as far as the registers allow. For shared memory a few
/// are enough, and a loop keeps the code short.
Size batch_of(const RoundCode& code, const Block& block) {
  const Size values =
      is_mirror_round(code) ? (code.sign < 0 ? 2 : 4) * code.radix : std::max<Size>(code.radix, 2);
  const Size few = std::min(is_mirror_round(code) ? 16 : 8, block.values);
  const Size wanted = code.source.form == form::shared ? few : block.values;
  const Size each = divide_up(code.items, code.threads * code.blocks);
  return divide_up(each, divide_up(each, std::max<Size>(wanted / values, 1)));
}

/// Sets the round's items, and how the threads share them.
void deal_items(RoundCode& code, std::vector<Digit> threads, const Block& block) {
  code.items = length_of(threads);
  if (is_mirror_round(code)) {
    const Size pairs = code.source.length + code.target.length;
    if (code.items > pairs) {
      take_rows(code, threads.back(), block);
    }
    code.items = length_of(threads) / pairs * (pairs / 2 + 1);
  }
  code.digits = listed(threads);
  code.batch = batch_of(code, block);
}

void fill_roots(RoundCode& code, int sign) {
  for (int j = 0; j < code.radix; ++j) {
    const auto root = root_of_unity(sign, j, code.radix);
    code.roots[2 * j] = std::llround(root.real() / root_unit);
    code.roots[2 * j + 1] = std::llround(root.imag() / root_unit);
  }
}

/// None for the forms whose tiles read only some of their places.
Runs runs_of(const Pass& pass, const Block& block) {
  if (pass.source.length > 0 && pass.source.form != form::paired) {
    return {};
  }
  std::vector<Digit> digits = pass.footprint(pass.source);
  std::ranges::stable_sort(digits, {}, [](const Digit& digit) { return digit.step.read; });
  Size reals = pass.source.form == form::real ? 1 : 2;
  std::vector<Digit> others;
  for (const Digit& digit : digits) {
    if (digit.step.read == reals) {
      reals *= digit.length;
    } else {
      others.push_back({digit.length, {digit.step.read, 0, 0, 0, 0, 0, 0}, mirror::unchanged});
    }
  }
  return {listed(joined(others)), length_of(others), reals * block.real_bytes};
}

}  // namespace

Digits listed(const std::vector<Digit>& digits) {
  if (digits.size() > max_digits) {
    throw Unsupported("the batch has too many axes that cannot be merged");
  }
  Digits list{std::ssize(digits), {}};
  std::ranges::copy(digits, list.items.items);
  return list;
}

Rounds::Rounds(const Pass& pass, const Block& block, int sign) {
  std::vector<TileDigit> digits = digits_of(pass);
  const std::vector<Sweep> sweeps = Sweeper(pass, digits, block).sweeps();
  runs = runs_of(pass, block);
  if (block.cluster > 1) {
    Digit& dealt = digits[sweeps.front().digit].digit;
    dealt.length /= block.cluster;
    rank_step.write = dealt.length * dealt.step.write;
    rank_step.frequency = pass.writes_frequencies() ? dealt.length * dealt.step.frequency : 0;
  }
  std::vector<Size> lengths(digits.size());
  std::ranges::transform(digits, lengths.begin(),
                         [](const auto& each) { return each.digit.length; });
  const Size complex_bytes = 2 * block.real_bytes;
  block_bytes = std::accumulate(lengths.begin(), lengths.end(), complex_bytes, std::multiplies());
  const std::vector<Size> strides =
      padded_strides(lengths, sweeps, static_cast<int>(128 / complex_bytes),
                     padding_unit(block, lengths.empty() ? 1 : lengths[0]),
                     (block.shared_bytes - tile_offset) / complex_bytes);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    digits[i].digit.step.shared = strides[i];
  }
  shared_bytes = tile_offset + (sweeps.size() > 1 ? strides.back() * complex_bytes : 0);

  const Factor* late = twiddled_late(pass);
  for (const Sweep& sweep : sweeps) {
    RoundCode code{};
    code.radix = 1;
    code.sign = sign;
    code.twin = pass.twin;
    code.threads = block.threads;
    code.blocks = &sweep == &sweeps.front() ? block.cluster : 1;
    code.is_ragged = pass.ragged_length > 0 ? 1 : 0;
    code.source = &sweep == &sweeps.front() ? pass.source : Side{};
    code.target = &sweep == &sweeps.back() ? pass.target : Side{};
    if (sweep.digit != Sweep::none) {
      const auto& [digit, factor, later, earlier] = digits[sweep.digit];
      code.radix = digit.length * code.blocks;
      if (code.blocks > 1) {
        code.target = {form::distributed, 0, digit.length, 0, 0};
      }
      code.step = digit.step;
      const Size order = code.radix * later;
      if (later > 1) {
        code.inner = add_table(later, order, powers_for(code.radix));
      }
      if (factor->after > 1 && factor != late) {
        code.outer = add_table(factor->after, order * factor->after, powers_for(code.radix));
      }
    } else if (is_mirror_round(code) && late != nullptr) {
      std::vector<Size> powers(late->length);
      std::iota(powers.begin(), powers.end(), 0);
      code.outer = add_table(late->after, late->length * late->after, std::move(powers));
    }
    deal_items(code, lane_digits(code, sweep, digits), block);
    if (is_mirror_round(code) && pass.twin.read == 0) {
      const Size pairs = code.source.length + code.target.length;
      code.inner = add_table(pairs / 2 + 1, 2 * pairs, {1}, {0, static_cast<long double>(sign)});
    }
    fill_roots(code, sign);
    codes.push_back(code);
  }
}

Table Rounds::add_table(Size columns, Size order, std::vector<Size> powers,
                        std::complex<long double> factor) {
  const Table table{twiddle_count, columns};
  twiddle_count += columns * std::ssize(powers);
  twiddles.push_back({table, order, std::move(powers), factor});
  return table;
}

template <class Real>
std::vector<Complex<Real>> Rounds::twiddle_values() const {
  const auto sign = static_cast<int>(codes.front().sign);
  std::vector<Complex<Real>> values;
  values.reserve(twiddle_count);
  for (const auto& [table, order, powers, factor] : twiddles) {
    for (const Size k : powers) {
      // A product of two roots costs far less than a sine, and long double leaves bits to spare.
      std::vector<std::complex<long double>> fine(std::lround(std::sqrt(table.columns)));
      for (Size m = 0; m < std::ssize(fine); ++m) {
        fine[m] = factor * root_of_unity(sign, k * m, order);
      }
      for (Size start = 0; start < table.columns; start += std::ssize(fine)) {
        const auto coarse = root_of_unity(sign, k * start, order);
        for (Size m = 0; m < std::min(std::ssize(fine), table.columns - start); ++m) {
          const auto root = coarse * fine[m];
          values.push_back({static_cast<Real>(root.real()), static_cast<Real>(root.imag())});
        }
      }
    }
  }
  return values;
}

template std::vector<Complex<float>> Rounds::twiddle_values<float>() const;
template std::vector<Complex<double>> Rounds::twiddle_values<double>() const;

}  // namespace fftarena::kernels::fft::mixed
