#pragma once

// Where an element lies, and its load and store in each form. The butterflies know nothing of this.

#include "impls/fft/kernels/fused/access.hpp"
#include "impls/fft/kernels/mixed/butterflies.hpp"
#include "impls/fft/kernels/mixed/ptx.hpp"

namespace fftarena::kernels::fft::mixed {

/// A sum of steps. The compiler drops the fields that a round does not use.
struct Place {
  Size read = 0;
  Size write = 0;
  int shared = 0;
  int inner = 0;
  int outer = 0;
  int frequency = 0;
  Size column = 0;

  [[nodiscard]] __device__ FFTARENA_INLINE Place moved(const Step& step, unsigned count) const {
    const auto small = static_cast<int>(count);
    return {read + count * step.read,
            write + count * step.write,
            shared + small * static_cast<int>(step.shared),
            inner + small * static_cast<int>(step.inner),
            outer + small * static_cast<int>(step.outer),
            frequency + small * static_cast<int>(step.frequency),
            column + count * step.column};
  }
};

/// Calls `visit(digit, value)` for each digit of a number.
template <class Visit>
__device__ FFTARENA_INLINE void for_each_digit(const Digits& digits, unsigned number,
                                               const Visit& visit) {
  FFTARENA_UNROLL
  for (int i = 0; i < digits.count; ++i) {
    const Digit& digit = digits.items[i];
    unsigned value = number;
    if (i + 1 < digits.count) {
      value = number % static_cast<unsigned>(digit.length);
      number /= static_cast<unsigned>(digit.length);
    }
    visit(digit, value);
  }
}

/// Adds the steps of a number's digits.
__device__ FFTARENA_INLINE Place locate(Place place, const Digits& digits, unsigned number) {
  for_each_digit(digits, number, [&](const Digit& digit, unsigned value) {
    place = place.moved(digit.step, value);
  });
  return place;
}

struct Image {
  Place place;
  /// Whether the negation borrows from a digit above the last.
  bool borrows;
};

/// The same, with each transformed axis's index negated.
__device__ FFTARENA_INLINE Image locate_image(Place place, const Digits& digits, unsigned number) {
  bool borrows = false;
  for_each_digit(digits, number, [&](const Digit& digit, unsigned value) {
    if (digit.mirror != mirror::unchanged) {
      const unsigned taken = value + (borrows && digit.mirror == mirror::higher_digit ? 1 : 0);
      borrows = taken > 0;
      value = borrows ? static_cast<unsigned>(digit.length) - taken : 0;
    }
    place = place.moved(digit.step, value);
  });
  return {place, borrows};
}

template <class Real>
struct Tile {
  using Value = Complex<Real>;

  __device__ FFTARENA_INLINE Tile(const PassCode& code, const PassArguments& arguments,
                                  const Task& task)
      : origin(locate(locate({}, code.tiles, task.tile), code.slabs, task.slab)),
        from(static_cast<const Real*>(arguments.from) + origin.read + task.slot * code.read_slot),
        to(static_cast<Real*>(arguments.to) + origin.write + task.slot * code.write_slot),
        twiddles(static_cast<const Value*>(arguments.twiddles)),
        factors(static_cast<const Real*>(arguments.factors)),
        columns(arguments.columns - origin.column),
        scale(static_cast<Real>(arguments.scale)) {}

  /// The place of its first element, counted from `from` and `to`.
  [[nodiscard]] __device__ FFTARENA_INLINE Place start() const {
    return {0, 0, 0, 0, origin.outer, origin.frequency, 0};
  }

  Place origin;
  const Real* from;
  Real* to;
  const Value* twiddles;
  const Real* factors;
  /// How many lie between its start and the array's edge.
  Size columns;
  Real scale;
};

/// Calls `visit(address, run_end)` for every 128th byte of the runs that a tile reads, unless it
/// reaches past the array's edge. The tile's threads share the calls.
template <class Real, class Visit>
__device__ FFTARENA_INLINE void for_each_line(const PassCode& code, const Tile<Real>& tile,
                                              const Visit& visit) {
  const Runs& runs = code.runs;
  if (runs.count == 0 || (code.columns > 0 && tile.columns < code.columns)) {
    return;
  }
  const auto lines = static_cast<unsigned>((runs.bytes + line_bytes - 1) / line_bytes);
  const auto threads = static_cast<unsigned>(code.threads * code.cluster);
  FFTARENA_LOOP
  for (unsigned i = thread_in_cluster(code.threads, code.cluster); i < lines * runs.count;
       i += threads) {
    const auto* run =
        reinterpret_cast<const char*>(tile.from + locate({}, runs.digits, i / lines).read);
    visit(run + Size{i % lines} * line_bytes, run + runs.bytes);
  }
}

template <class Real>
__device__ FFTARENA_INLINE Complex<Real>& in_shared(const Place& place) {
  return shared_at<Complex<Real>>(tile_offset)[place.shared];
}

template <const RoundCode& Code, class Real>
__device__ FFTARENA_INLINE Complex<Real> load_complex(const Tile<Real>& tile, Size offset) {
  const auto* from = reinterpret_cast<const Complex<Real>*>(tile.from + offset);
  if (Code.source.streams != 0) {
    return fused::load_value<true>(from);
  } else {
    return fused::load_value<false>(from);
  }
}

template <const RoundCode& Code, class Real>
__device__ FFTARENA_INLINE void store_complex(const Tile<Real>& tile, Size offset,
                                              Complex<Real> value) {
  auto* to = reinterpret_cast<Complex<Real>*>(tile.to + offset);
  if (Code.is_scaled != 0) {
    value = value * tile.scale;
  }
  if (Code.target.streams != 0) {
    fused::store_value<true>(to, value);
  } else {
    fused::store_value<false>(to, value);
  }
}

/// How far a frequency lies below its mirror image.
__device__ FFTARENA_INLINE int gap_of(const Side& side, const Place& place) {
  return static_cast<int>(side.length) - 2 * place.frequency;
}

template <class Real>
__device__ FFTARENA_INLINE Real load_factor(const Real* from) {
#ifdef __CUDA_ARCH__
  return __ldg(from);
#else
  return *from;
#endif
}

/// Where a frequency lies in a band, or -1 if it is outside.
__device__ FFTARENA_INLINE int in_band(const Side& side, int frequency) {
  const auto count = static_cast<int>(side.band.count);
  const auto origin = static_cast<int>(side.band.origin);
  const int negative = frequency - static_cast<int>(side.length);
  if (frequency < (count + 1) / 2) {
    return origin + frequency;
  }
  return negative < -(count / 2) ? -1 : negative + (origin > 0 ? origin : count);
}

template <const RoundCode& Code, class Real>
__device__ FFTARENA_INLINE Complex<Real> load(const Tile<Real>& tile, const Place& place) {
  if (Code.source.form == form::shared) {
    return in_shared<Real>(place);
  } else if (Code.source.form == form::complex) {
    return load_complex<Code>(tile, place.read);
  } else if (Code.source.form == form::real) {
    return {tile.from[place.read], Code.twin.read > 0 ? tile.from[place.read + Code.twin.read] : 0};
  } else if (Code.source.form == form::band) {
    const int at = in_band(Code.source, place.frequency);
    const Size offset = place.read + (at - place.frequency) * Code.source.stride;
    return at < 0 ? Complex<Real>{0, 0} : load_complex<Code>(tile, offset);
  } else if (Code.source.form == form::half) {
    return gap_of(Code.source, place) < 0 ? Complex<Real>{0, 0}
                                          : load_complex<Code>(tile, place.read);
  } else {
    const int gap = gap_of(Code.source, place);
    return load_complex<Code>(tile, place.read + (gap < 0 ? gap * Code.source.stride : 0));
  }
}

/// The arithmetic that a form needs after `load`. It is apart, so that no load waits for another.
template <const RoundCode& Code, class Real>
__device__ FFTARENA_INLINE Complex<Real> loaded(const Tile<Real>& tile, const Place& place,
                                                Complex<Real> value) {
  if (Code.source.form == form::band) {
    const int at = in_band(Code.source, place.frequency);
    return at < 0 ? value : value * load_factor(tile.factors + Code.source.band.factors + at);
  } else if (Code.source.form == form::half) {
    return value * static_cast<Real>(place.frequency > 0 && gap_of(Code.source, place) > 0 ? 2 : 1);
  } else {
    return Code.source.form == form::folded && gap_of(Code.source, place) < 0 ? conjugate(value)
                                                                              : value;
  }
}

template <const RoundCode& Code, class Real>
__device__ FFTARENA_INLINE void store(const Tile<Real>& tile, const Place& place,
                                      Complex<Real> value) {
  if (Code.target.form == form::shared) {
    in_shared<Real>(place) = value;
  } else if (Code.target.form == form::real) {
    value = Code.is_scaled != 0 ? value * tile.scale : value;
    tile.to[place.write] = value.re;
    if (Code.twin.write > 0) {
      tile.to[place.write + Code.twin.write] = value.im;
    }
  } else if (Code.target.form == form::band) {
    if (const int at = in_band(Code.target, place.frequency); at >= 0) {
      store_complex<Code>(tile, place.write + (at - place.frequency) * Code.target.stride,
                          value * load_factor(tile.factors + Code.target.band.factors + at));
    }
  } else if (Code.target.form == form::folded) {
    // With these two remainders, the pass computes the mirror image too.
    const int gap = gap_of(Code.target, place);
    const unsigned twice = 2 * (place.frequency % static_cast<unsigned>(Code.target.modulus));
    if (gap >= 0 || (twice != 0 && twice != Code.target.modulus)) {
      store_complex<Code>(tile, place.write + (gap < 0 ? gap * Code.target.stride : 0),
                          gap < 0 ? conjugate(value) : value);
    }
  } else if (Code.target.form == form::complex || gap_of(Code.target, place) >= 0) {
    store_complex<Code>(tile, place.write, value);
  }
}

}  // namespace fftarena::kernels::fft::mixed
