#include "impls/fft/kernels/mixed/tile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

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

/// What short or misaligned runs of memory cost. Sectors have 32 bytes, and cache lines 128.
double run_cost(Size bytes) {
  const double run = static_cast<double>(bytes);
  const double straddling = bytes % 32 == 0 ? 0 : 0.25 * std::min(32 / run, 1.0);
  return 0.015 * std::max(0.0, std::log2(128 / run)) + 0.15 * std::max(0.0, 64 / run - 1) +
         straddling;
}

/// For a tile of these digits, of which the fraction `used` lies within the array.
double tile_cost(const Pass& pass, const std::vector<Digit>& digits, double used,
                 const Block& block) {
  const Size elements = length_of(digits);
  double rounds = pass.is_paired() ? 1 : 0;
  for (const Factor& factor : pass.factors) {
    for (const Size radix : factor.radices) {
      rounds += static_cast<double>(round_up(elements / radix, block.threads) * radix) /
                static_cast<double>(elements);
    }
  }
  const double fullness =
      used * static_cast<double>(elements) / static_cast<double>(block.threads * block.values);
  double cost = 0.03 * rounds / used + 0.1 * std::max(0.0, 1 / fullness - 1) +
                0.03 * std::max(0.0, fullness - 1);
  for (const auto& [side, field] :
       {std::pair(&pass.source, &Step::read), std::pair(&pass.target, &Step::write)}) {
    const Size reals = side->form == form::real ? 1 : 2;
    cost += run_cost(run_length(digits, field, reals) * reals * block.real_bytes);
  }
  return cost;
}

/// Takes whole dimensions into the tile while they fit, nearest first, and cuts the next.
void fill_tile(Pass& pass, std::vector<Digit> digits, const std::vector<Digit>& others,
               const Block& block) {
  const Size capacity = block.capacity();
  auto next = others.begin();
  for (; next != others.end() && length_of(digits) * next->length <= capacity; ++next) {
    digits.push_back(*next);
    pass.spectators.push_back(*next);
  }
  if (next == others.end()) {
    pass.cost = tile_cost(pass, digits, 1, block);
    return;
  }
  const Size room = std::max<Size>(capacity / length_of(digits), 1);
  const Size max_width = std::min(block.max_elements() / length_of(digits), next->length);
  const Size even = divide_up(next->length, divide_up(next->length, room));
  const auto power = static_cast<Size>(std::bit_floor<std::uint64_t>(room));
  Size width = 0;
  digits.push_back(*next);
  for (const Size wanted : {power, 2 * power, room, even, round_up(even, 4), max_width / 4 * 4}) {
    const Size tried = digits.back().length = std::clamp<Size>(wanted, 1, max_width);
    const double used =
        static_cast<double>(next->length) / static_cast<double>(round_up(next->length, tried));
    if (const double cost = tile_cost(pass, digits, used, block); width == 0 || cost < pass.cost) {
      pass.cost = cost;
      width = tried;
    }
  }
  Step step = next->step;
  if (next->length % width != 0) {
    step.column = 1;
    pass.ragged_length = next->length;
  }
  pass.spectators.push_back({width, step, mirror::unchanged});
  pass.tiles.push_back({divide_up(next->length, width), scaled(step, width), mirror::unchanged});
  pass.tiles.insert(pass.tiles.end(), next + 1, others.end());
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

std::optional<Pass> make_pass(const Layouts& layouts, int first, int end, const PerIndex& read,
                              const PerIndex& write, const std::vector<bool>& in_slab,
                              const Block& block) {
  const std::vector<Part>& parts = layouts.parts();
  const bool is_forward = layouts.transform().sign < 0;
  Pass pass{
      .factors = {}, .source = {form::complex, 0, 0, 0, 0}, .target = {form::complex, 0, 0, 0, 0}};
  std::vector<Digit> digits;
  for (int i = first; i < end; ++i) {
    Factor factor{parts[i].length,
                  {read[i], write[i], 0, 0, 0, 0, 0},
                  parts[i].after,
                  layouts.is_on_real_axis(i)};
    if (factor.is_real) {
      choose_real_forms(layouts, i, is_forward ? write : read, pass, factor);
    }
    digits.push_back({factor.length, factor.step, mirror::unchanged});
    pass.factors.push_back(std::move(factor));
  }
  if (length_of(digits) > block.max_elements()) {
    return std::nullopt;
  }
  for (Factor& factor : pass.factors) {
    factor.radices = radices_of(factor.length, block.values);
  }

  const bool is_folded = pass.source.form == form::folded || pass.target.form == form::folded;
  std::vector<Digit> others;
  for (int i = 0; i < layouts.index_count(); ++i) {
    if (i >= first && i < end) {
      continue;
    }
    Step step{read[i], write[i], 0, 0, 0, 0, 0};
    if (i >= end && i < std::ssize(parts) && parts[i].axis == parts[end - 1].axis) {
      step.outer = parts[i].after;
    }
    if (is_folded && layouts.is_on_real_axis(i)) {
      step.frequency = is_forward ? parts[i].before : parts[i].after;
    }
    (in_slab[i] ? others : pass.slabs)
        .push_back({layouts.extent_between(i, first, end), step, mirror::unchanged});
  }
  std::ranges::stable_sort(
      others, {}, [](const Digit& digit) { return std::min(digit.step.read, digit.step.write); });
  fill_tile(pass, digits, joined(others), block);
  return pass;
}

}  // namespace fftarena::kernels::fft::mixed
