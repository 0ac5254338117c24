#include "impls/fft/kernels/mixed/tile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "impls/fft/kernels/mixed/cost.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

/// `count` radices, in descending order, of which the largest is as small as it can be. A prime may
/// exceed `limit`.
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are rounds
bool find_radices(Size length, int count, Size limit, std::vector<Size>& radices) {
  if (count == 0 || length == 1) {
    return length == 1;
  }
  for (Size radix = 2; radix <= std::max<Size>(limit, max_prime); ++radix) {
    if (length % radix != 0 || (radix > limit && prime_factors(radix).size() > 1)) {
      continue;
    }
    if (!radices.empty() && radix > radices.back()) {
      break;
    }
    if (std::pow(radix, count) + 0.5 > static_cast<double>(length)) {
      radices.push_back(radix);
      if (find_radices(length / radix, count - 1, limit, radices)) {
        return true;
      }
      radices.pop_back();
    }
  }
  return false;
}

std::vector<Size> radices_of(Size length, Size limit) {
  std::vector<Size> radices;
  for (int count = 0; !find_radices(length, count, limit, radices);) {
    ++count;
  }
  return radices;
}

/// The last radix of a contiguous axis is the fastest digit in shared memory. An odd one needs no
/// padding there, and a larger even one needs less. The first `kept` stay where they are.
void put_last_for_padding(std::vector<Size>& radices, Size kept) {
  if (std::ssize(radices) > kept) {
    const auto best = std::ranges::max_element(
        radices.begin() + kept, radices.end(), {},
        [](Size radix) { return std::tuple(radix % 16 == 0, radix % 2, radix); });
    std::rotate(best, best + 1, radices.end());
  }
}

/// A cluster's first round deals its outputs out to the blocks, so its radix is a multiple of their
/// number. It is as large as it can be if a block's share becomes a run of the output. Empty if
/// there is none.
std::vector<Size> radices_for_cluster(const Factor& factor, const Block& block) {
  std::vector<Size> best;
  const auto rank = [&](const std::vector<Size>& radices) {
    const Size largest = std::ranges::max(radices);
    return factor.step.write == 2 ? std::pair(-radices[0], largest)
                                  : std::pair<Size, Size>(std::ssize(radices), largest);
  };
  for (Size first = block.cluster; first <= block.values; first += block.cluster) {
    if (factor.length % first == 0) {
      std::vector<Size> radices = radices_of(factor.length / first, block.values);
      radices.insert(radices.begin(), first);
      if (best.empty() || rank(radices) <= rank(best)) {
        best = std::move(radices);
      }
    }
  }
  return best;
}

/// For a pass over a part of the real axis. `factor` is that part.
void choose_real_forms(const Layouts& layouts, int index, const PerIndex& spectrum_strides,
                       Pass& pass, Factor& factor) {
  const Transform& transform = layouts.transform();
  const Part& part = layouts.parts()[index];
  const bool is_forward = transform.sign < 0;
  Side& reals = is_forward ? pass.source : pass.target;
  Side& spectrum = is_forward ? pass.target : pass.source;
  const int halved = layouts.halved_part();
  if (part.before * part.after == 1 && can_pair(transform)) {
    factor.length /= 2;
    (is_forward ? factor.step.read : factor.step.write) = 2;
    spectrum = {form::paired, 0, factor.length, spectrum_strides[index], 0};
  } else if (index == halved) {
    factor.step.frequency = 1;
    reals.form = form::real;
    spectrum = {form::half, 0, part.length, 0, 0};
  } else if ((is_forward ? part.after : part.before) == 1) {
    factor.step.frequency = is_forward ? part.before : part.after;
    spectrum = {form::folded, 0, transform.axes.back().length, spectrum_strides[halved],
                layouts.parts()[halved].length};
  }
}

/// A whole real axis of odd length takes half the work if its rows go two at a time. The nearest
/// index of even length gives the twins.
void pair_odd_rows(const Layouts& layouts, Side& spectrum, Pass& pass, std::vector<Digit>& others) {
  const auto even =
      std::ranges::find(others, 0, [](const Digit& digit) { return digit.length % 2; });
  const Size length = layouts.transform().axes.back().length;
  if (spectrum.form == form::half && spectrum.length == length && length % 2 == 1 && length > 1 &&
      even != others.end()) {
    spectrum.form = form::paired;
    pass.twin = even->step;
    *even = {even->length / 2, scaled(even->step, 2), mirror::unchanged};
    for (Factor& factor : pass.factors) {
      factor.step.frequency = 0;
    }
  }
}

/// The first part of the axis reads a band, or the last one writes it.
void choose_band_forms(const Layouts& layouts, const Part& part, Pass& pass, Factor& factor) {
  const Axis& axis = layouts.transform().axes[part.axis];
  if (layouts.bands().input.count > 0 && part.before == 1) {
    factor.step.frequency = part.after;
    pass.source = {form::band, 0, axis.length, 2 * axis.in_stride, 0, layouts.bands().input};
  } else if (layouts.bands().output.count > 0 && part.after == 1) {
    factor.step.frequency = part.before;
    pass.target = {form::band, 0, axis.length, 2 * axis.out_stride, 0, layouts.bands().output};
  }
}

const Factor& fastest_factor(const Pass& pass) {
  return *std::ranges::min_element(pass.factors, {}, [](const Factor& f) { return f.step.read; });
}

/// Whether neighbours in the source belong to different transforms.
bool has_columns(const Pass& pass) {
  return !pass.spectators.empty() && pass.spectators[0].length > 1 &&
         pass.spectators[0].step.read < fastest_factor(pass).step.read;
}

/// Gives the tile `count` of the other indices' values, or a few less: whole dimensions, nearest
/// first, and a piece of the next.
void take_spectators(Pass& pass, const std::vector<Digit>& others, Size count) {
  pass.spectators.clear();
  pass.tiles.clear();
  pass.ragged_length = 0;
  auto next = others.begin();
  for (; next != others.end() && next->length <= count; ++next) {
    pass.spectators.push_back(*next);
    count /= next->length;
  }
  if (next == others.end()) {
    return;
  }
  Step step = next->step;
  if (next->length % count != 0) {
    step.column = 1;
    pass.ragged_length = next->length;
  }
  pass.spectators.push_back({count, step, mirror::unchanged});
  pass.tiles.push_back({divide_up(next->length, count), scaled(step, count), mirror::unchanged});
  pass.tiles.insert(pass.tiles.end(), next + 1, others.end());
}

/// The numbers of spectators that are worth an estimate, if there is room for so many: round ones,
/// and those that cut the nearest dimension evenly.
std::vector<Size> spectator_counts(Size room, Size nearest_length) {
  const auto power = static_cast<Size>(std::bit_floor<std::uint64_t>(room));
  std::vector<Size> counts{power, power / 2, power / 4, power / 4 * 3, power / 2 * 3};
  for (const Size most : {room, room * 2 / 3}) {
    const Size even = divide_up(nearest_length, divide_up(nearest_length, std::max<Size>(most, 1)));
    counts.insert(counts.end(), {even, round_up(even, 4), most / 16 * 16});
  }
  std::erase_if(counts,
                [&](Size count) { return count > room || count < std::max<Size>(power / 4, 1); });
  std::ranges::sort(counts);
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  return counts;
}

}  // namespace

Step scaled(const Step& step, Size factor) {
  return {step.read * factor,  step.write * factor,     step.shared * factor, step.inner * factor,
          step.outer * factor, step.frequency * factor, step.column * factor};
}

Size length_of(const std::vector<Digit>& digits) {
  Size product = 1;
  for (const Digit& digit : digits) {
    product *= digit.length;
  }
  return product;
}

std::vector<Digit> joined(const std::vector<Digit>& digits) {
  using Fields = std::array<Size, sizeof(Step) / sizeof(Size)>;
  std::vector<Digit> result;
  for (const Digit& digit : digits) {
    if (!result.empty() &&
        std::bit_cast<Fields>(digit.step) ==
            std::bit_cast<Fields>(scaled(result.back().step, result.back().length))) {
      result.back().length *= digit.length;
    } else if (digit.length > 1) {
      result.push_back(digit);
    }
  }
  return result;
}

Size run_length(const std::vector<Digit>& digits, Size Step::* side, Size first) {
  Size run = 1;
  for (std::size_t i = 0; i < digits.size();) {
    const bool continues = digits[i].length > 1 && digits[i].step.*side == run * first;
    run *= continues ? digits[i].length : 1;
    i = continues ? 0 : i + 1;
  }
  return run;
}

bool can_pair(const Transform& transform) {
  const auto reals = transform.sign < 0 ? &Axis::in_stride : &Axis::out_stride;
  const auto is_even = [&](const Axis& axis) { return axis.*reals % 2 == 0; };
  const Axis& last = transform.axes.back();
  return transform.is_real && last.length % 2 == 0 && last.length > 2 && last.*reals == 1 &&
         std::all_of(transform.axes.begin(), transform.axes.end() - 1, is_even) &&
         std::ranges::all_of(transform.batch, is_even);
}

Size Pass::elements() const {
  Size product = length_of(spectators);
  for (const Factor& factor : factors) {
    product *= factor.length;
  }
  return product;
}

const Factor& Pass::slowest_factor() const {
  return *std::ranges::max_element(factors, {}, [](const Factor& f) { return f.step.read; });
}

std::vector<Digit> Pass::footprint(const Side& side) const {
  std::vector<Digit> digits = spectators;
  if (twin.read > 0) {
    digits.push_back({2, twin, mirror::unchanged});
  }
  for (const Factor& factor : factors) {
    const bool is_halved = side.form == form::paired && factor.is_real;
    const Size length = is_halved ? factor.length / (twin.read > 0 ? 2 : 1) + 1 : factor.length;
    digits.push_back({length, factor.step, mirror::unchanged});
  }
  return digits;
}

Size Pass::fastest_length() const {
  const std::vector<Size>& radices = fastest_factor(*this).radices;
  return has_columns(*this) ? spectators[0].length : radices.empty() ? 1 : radices.back();
}

Size Pass::mirror_digit_length() const {
  if (const Size count = length_of(spectators); count > 1 || factors.size() == 1) {
    return count;
  }
  return target.form == form::paired ? factors.back().radices.back()
                                     : factors[factors.size() - 2].radices.front();
}

Size Pass::padded_elements(const Block& block) const {
  const Size count = elements();
  const Size fastest = fastest_length();
  if (has_columns(*this)) {
    return count + (fastest * 2 * block.real_bytes % 128 == 0 ? 0 : count / 16);
  }
  // A round along an even digit reads with an even stride, unless each run of it is padded.
  const Size padding =
      fastest % 2 == 0 ? count * padding_unit(block, fastest) / std::max<Size>(fastest, 8) : 0;
  return count + std::max(padding + count / 100, count / 24);
}

Outline outline_of(const Layouts& layouts, int first, int end, const PerIndex& read,
                   const PerIndex& write, const std::vector<bool>& in_slab) {
  const std::vector<Part>& parts = layouts.parts();
  const bool is_forward = layouts.transform().sign < 0;
  Pass pass{
      .factors = {}, .source = {form::complex, 0, 0, 0, 0}, .target = {form::complex, 0, 0, 0, 0}};
  for (int i = first; i < end; ++i) {
    Factor factor{parts[i].length,
                  {read[i], write[i], 0, 0, 0, 0, 0},
                  parts[i].after,
                  layouts.is_on_real_axis(i)};
    if (factor.is_real) {
      choose_real_forms(layouts, i, is_forward ? write : read, pass, factor);
    }
    choose_band_forms(layouts, parts[i], pass, factor);
    pass.factors.push_back(std::move(factor));
  }

  const auto has_form = [&](Size form) {
    return pass.source.form == form || pass.target.form == form;
  };
  std::vector<Digit> others;
  for (int i = 0; i < layouts.index_count(); ++i) {
    if (i >= first && i < end) {
      continue;
    }
    Step step{read[i], write[i], 0, 0, 0, 0, 0};
    if (i >= end && i < std::ssize(parts) && parts[i].axis == parts[end - 1].axis) {
      step.outer = parts[i].after;
    }
    if ((has_form(form::folded) && layouts.is_on_real_axis(i)) ||
        (has_form(form::band) && i < std::ssize(parts))) {
      step.frequency = pass.writes_frequencies() ? parts[i].before : parts[i].after;
    }
    (in_slab[i] ? others : pass.slabs)
        .push_back({layouts.extent_between(i, first, end), step, mirror::unchanged});
  }
  std::ranges::stable_sort(
      others, {}, [](const Digit& digit) { return std::min(digit.step.read, digit.step.write); });
  others = joined(others);
  pair_odd_rows(layouts, is_forward ? pass.target : pass.source, pass, others);
  return {std::move(pass), joined(others)};
}

std::optional<Pass> make_pass(const Outline& outline, const Situation& situation) {
  const Block& block = situation.block;
  const Size length = outline.pass.elements();
  if (length > block.max_elements()) {
    return std::nullopt;
  }
  Pass pass = outline.pass;
  if (block.cluster > 1) {
    Factor& slowest = pass.factors[&pass.slowest_factor() - pass.factors.data()];
    slowest.radices = radices_for_cluster(slowest, block);
    if (slowest.radices.empty() || length <= block.values ||
        std::ranges::any_of(pass.factors, &Factor::is_real)) {
      return std::nullopt;
    }
  }
  for (Factor& factor : pass.factors) {
    const bool is_dealt = !factor.radices.empty();
    if (!is_dealt) {
      factor.radices = radices_of(factor.length, block.values);
    }
    if (factor.step.read <= 2) {
      put_last_for_padding(factor.radices, is_dealt ? 1 : 0);
    }
  }
  const std::vector<Digit>& others = outline.others;
  const Size room = std::min(block.max_elements() / length, length_of(others));
  Size best = 0;
  double best_time = HUGE_VAL;
  for (const Size count : spectator_counts(room, others.empty() ? 1 : others[0].length)) {
    take_spectators(pass, others, count);
    if (pass.padded_elements(block) <= block.max_elements()) {
      const Demand demand = demand_of(pass, situation);
      if (const double time = time_of({&demand, 1}, block, situation.sm_count); time < best_time) {
        best = count;
        best_time = time;
        pass.demand = demand;
      }
    }
  }
  if (best == 0) {
    return std::nullopt;
  }
  take_spectators(pass, others, best);
  return pass;
}

}  // namespace fftarena::kernels::fft::mixed
