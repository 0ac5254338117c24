#pragma once

// What one thread does at a time in a round: it finds its place, reads, and finishes.

#include "impls/fft/kernels/mixed/access.hpp"

namespace fftarena::kernels::fft::mixed {

/// One butterfly of a round. With a radix of 1 it only copies, in the order of device memory.
template <class Real, const RoundCode& Code, int Radix>
struct Butterfly {
  using Value = Complex<Real>;
  static constexpr int value_count = Radix;

  __device__ FFTARENA_INLINE void find(const Tile<Real>& tile, unsigned number) {
    place = locate(tile.start(), Code.digits, number);
  }

  __device__ FFTARENA_INLINE void read(const Tile<Real>& tile) {
    FFTARENA_UNROLL
    for (int i = 0; i < Radix; ++i) {
      values[i] = load<Code>(tile, place.moved(Code.step, i));
    }
  }

  __device__ FFTARENA_INLINE void twiddle(const Tile<Real>& tile) {
    Array<Value, table_rows(Radix)> powers;
    const Value* inner = tile.twiddles + Code.inner.start + place.inner;
    const Value* outer = tile.twiddles + Code.outer.start + place.outer;
    FFTARENA_UNROLL
    for (int row = 0; row < table_rows(Radix); ++row) {
      powers[row] = Code.inner.columns > 0 ? fused::load_constant(inner + row * Code.inner.columns)
                                           : fused::load_constant(outer + row * Code.outer.columns);
      if (Code.inner.columns > 0 && Code.outer.columns > 0) {
        powers[row] = powers[row] * fused::load_constant(outer + row * Code.outer.columns);
      }
    }
    apply_twiddles(values, powers);
  }

  __device__ FFTARENA_INLINE void finish(const Tile<Real>& tile) {
    if (Code.source.length > 0) {
      FFTARENA_UNROLL
      for (int i = 0; i < Radix; ++i) {
        values[i] = loaded<Code>(tile, place.moved(Code.step, i), values[i]);
      }
    }
    if constexpr (Radix > 1) {
      Dft<Real, Code, Radix>::of(values);
      if (Code.inner.columns + Code.outer.columns > 0) {
        twiddle(tile);
      }
    }
    FFTARENA_UNROLL
    for (int i = 0; i < Radix; ++i) {
      if (Code.target.form == form::distributed) {
        const auto share = static_cast<int>(Code.target.length);
        store_in_block(i / share, &in_shared<Real>(place.moved(Code.step, i % share)), values[i]);
      } else {
        store<Code>(tile, place.moved(Code.step, i), values[i]);
      }
    }
  }

  Place place;
  Array<Value, Radix> values;
};

/// A frequency k and its mirror image m - k in `Rows` rows, in the round that converts between the
/// spectrum of m pairs of reals and the half spectrum of those reals. In either direction, with a
/// the value at k and b the conjugate of its image, they become a + b + t and the conjugate of
/// a + b - t, where t = (a - b) sign i exp(sign pi i k / m). The forward direction halves both,
/// through its scale. For twin rows, a + b and (a - b) / i are twice their two spectra at k.
template <class Real, const RoundCode& Code, int Rows>
struct MirrorPairs {
  using Value = Complex<Real>;
  static constexpr int value_count = 2 * Rows;

  __device__ static FFTARENA_INLINE const Side& spectrum() {
    return Code.sign < 0 ? Code.target : Code.source;
  }

  __device__ static FFTARENA_INLINE bool has_twin() { return Code.twin.read > 0; }

  /// Where the second value of a pair lies in the half spectrum. Frequency 0 has m for its image.
  [[nodiscard]] __device__ FFTARENA_INLINE Place partner(const Place& own,
                                                         const Place& other) const {
    const Step wrap{spectrum().length * spectrum().stride,
                    spectrum().length * spectrum().stride,
                    0,
                    0,
                    0,
                    0,
                    0};
    return has_twin() ? own.moved(Code.twin, 1) : other.moved(wrap, k == 0 ? 1 : 0);
  }

  /// Calls `visit(values, place, image)` for each row that lies within the array.
  template <class Visit>
  __device__ FFTARENA_INLINE void for_each_row(const Tile<Real>& tile, const Visit& visit) {
    const Place last = image.place.moved(Code.step, image.borrows ? 0 : 1);
    FFTARENA_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const Place own = place.moved(Code.step, i);
      if (Code.step.column > 0 && own.column >= tile.columns) {
        continue;
      }
      if (Code.mirror == mirror::unchanged) {
        visit(values[i], own, image.place.moved(Code.step, i));
      } else if (i == 0) {
        visit(values[i], own, image.place.moved(Code.step, image.borrows ? Rows - 1 : 0));
      } else {
        visit(values[i], own, last.moved(Code.step, Rows - 1 - i));
      }
    }
  }

  __device__ FFTARENA_INLINE void find(const Tile<Real>& tile, unsigned number) {
    const auto length = static_cast<unsigned>(spectrum().length);
    k = number % (length / 2 + 1);
    const unsigned index = number / (length / 2 + 1) * length + k;
    place = locate(tile.start(), Code.digits, index);
    image = locate_image(tile.start(), Code.digits, index);
  }

  __device__ FFTARENA_INLINE void read(const Tile<Real>& tile) {
    if (Code.inner.columns > 0) {
      factor = fused::load_constant(tile.twiddles + Code.inner.start + k);
    }
    for_each_row(tile, [&](Array<Value, 4>& row, const Place& own, const Place& other) {
      if (Code.sign < 0) {
        row[0] = in_shared<Real>(own);
        row[1] = in_shared<Real>(other);
      } else {
        row[0] = load_complex<Code>(tile, own.read);
        row[1] = load_complex<Code>(tile, partner(own, other).read);
        if (k == 0) {
          row[2] = load_complex<Code>(tile, other.read);
          row[3] = load_complex<Code>(tile, partner(other, own).read);
        }
      }
    });
  }

  /// For a later pass over the rest of another axis.
  __device__ static FFTARENA_INLINE Value twiddled(const Tile<Real>& tile, const Place& at,
                                                   Value value) {
    return Code.outer.columns > 0
               ? value * fused::load_constant(tile.twiddles + Code.outer.start + at.outer)
               : value;
  }

  [[nodiscard]] __device__ FFTARENA_INLINE Array<Value, 2> converted(Value a, Value b) const {
    if (!has_twin()) {
      const Value t = (a - b) * factor;
      return {{a + b + t, conjugate(a + b - t)}};
    }
    if (Code.sign < 0) {
      return {{a + b, times_i(b - a)}};
    }
    return {{a + times_i(conjugate(b)), conjugate(a) + times_i(b)}};
  }

  __device__ FFTARENA_INLINE void finish(const Tile<Real>& tile) {
    const bool has_image = 2 * k != static_cast<unsigned>(spectrum().length);
    for_each_row(tile, [&](const Array<Value, 4>& row, const Place& own, const Place& other) {
      Value a = row[0];
      Value b = conjugate(row[1]);
      if (Code.sign > 0 && k == 0) {
        // As in NumPy, only the Hermitian part of frequencies 0 and m counts.
        a = (a + conjugate(row[2])) * Real{0.5};
        b = (b + row[3]) * Real{0.5};
      }
      const Array<Value, 2> results = converted(a, b);
      if (Code.sign > 0) {
        in_shared<Real>(own) = results[0];
        if (has_image && k > 0) {
          in_shared<Real>(other) = results[1];
        }
      } else {
        store_complex<Code>(tile, own.write, twiddled(tile, own, results[0]));
        if (const Place second = partner(own, other); has_image) {
          store_complex<Code>(tile, second.write, twiddled(tile, second, results[1]));
        }
      }
    });
  }

  unsigned k = 0;
  Place place;
  Image image;
  Value factor;
  Array<Array<Value, 4>, Rows> values;
};

}  // namespace fftarena::kernels::fft::mixed
