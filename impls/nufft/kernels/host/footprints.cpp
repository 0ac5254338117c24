#include "impls/nufft/kernels/host/footprints.hpp"

#include <fmt/format.h>

namespace fftarena::kernels::nufft {
namespace {

#ifdef __x86_64__
#define FFTARENA_TARGET(features) __attribute__((target(features)))
#else
#define FFTARENA_TARGET(features)
#endif

/// Complex values with their parts interleaved. Vectors go by reference, since their calling
/// convention differs between instruction sets.
template <class Real, int Bytes, class Lanes = std::make_index_sequence<Bytes / sizeof(Real)>>
struct Simd;

template <class Real, int Bytes, std::size_t... Lane>
struct Simd<Real, Bytes, std::index_sequence<Lane...>> {
  using Vector [[gnu::vector_size(Bytes), gnu::may_alias]] = Real;
  static constexpr std::size_t cells = sizeof...(Lane) / 2;

  /// Each of the lower or the upper half of the weights twice, for a real and an imaginary part.
  static FFTARENA_INLINE void repeat_half(const Vector& weights, int half, Vector& pairs) {
    pairs = half == 0 ? __builtin_shufflevector(weights, weights, (Lane / 2)...)
                      : __builtin_shufflevector(weights, weights, (cells + Lane / 2)...);
  }

  static FFTARENA_INLINE void repeat(Complex<Real> value, Vector& all) {
    all = Vector{(Lane % 2 == 0 ? value.re : value.im)...};
  }

  static FFTARENA_INLINE Complex<Real> sum_of(const Vector& all) {
    Vector sum = all;
    if constexpr (cells > 4) {
      sum += __builtin_shufflevector(sum, sum, (Lane ^ 8)...);
    }
    if constexpr (cells > 2) {
      sum += __builtin_shufflevector(sum, sum, (Lane ^ 4)...);
    }
    if constexpr (cells > 1) {
      sum += __builtin_shufflevector(sum, sum, (Lane ^ 2)...);
    }
    return {sum[0], sum[1]};
  }
};

/// At least `bytes`, and an odd number of cache lines, so that rows do not compete for cache sets.
Size odd_lines(Size bytes) {
  return 64 * (divide_up(bytes, 64) | 1);
}

}  // namespace

int max_vector_bytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") ? 64 : 32;
  }
#endif
  return 16;
}

int vector_bytes_for(const Tuning& tuning) {
  if (tuning.vector_bytes > max_vector_bytes()) {
    throw Unsupported(
        fmt::format("this processor has no vectors of {} bytes", tuning.vector_bytes));
  }
  return tuned(static_cast<int>(tuning.vector_bytes), std::min(max_vector_bytes(), 32));
}

TileShape::TileShape(const Gridding& gridding, const Bins& bins, int vector_bytes) {
  for (int axis = 0; axis < max_axes; ++axis) {
    widths[axis] = axis < max_axes - std::ssize(gridding.lengths) ? 1 : gridding.kernel.width;
    lengths[axis] = bins[axis].side + widths[axis] - 1;
  }
  const Size cell = gridding.complex_bytes();
  const Size last_start = (bins[2].side - 1) * cell / vector_bytes * vector_bytes;
  row_stride =
      odd_lines(last_start + Size{vector_bytes} * row_vectors(widths[2], cell, vector_bytes)) /
      cell;
  plane_stride = odd_lines(row_stride * lengths[1] * cell) / cell;
  bytes = round_up(plane_stride * lengths[0] * cell, 256);
}

// NOLINTBEGIN(modernize-avoid-c-arrays): a template's argument would lose the vector's attributes

template <class Real>
template <int Bytes, int Vectors>
struct Footprints<Real>::Loops {
  using Ops = Simd<Real, Bytes>;
  using Vector = typename Ops::Vector;
  static constexpr int lanes = Bytes / sizeof(Real);
  static constexpr int cells = lanes / 2;
  /// Of the weights of one axis.
  static constexpr int weight_vectors = (Vectors + 1) / 2;
  /// The points whose chains run side by side, as far as there are registers.
  static constexpr int abreast = weight_vectors <= 2 ? 4 : weight_vectors <= 4 ? 2 : 1;
  static constexpr int chunk = 16;

  struct Stencils {
    Vector weights[max_axes][chunk][weight_vectors];
    /// In cells from the tile's start.
    Size starts[chunk];

    [[nodiscard]] FFTARENA_INLINE const Real* along(int axis, int point) const {
      return reinterpret_cast<const Real*>(weights[axis][point]);
    }
  };

  /// The weights of an axis that the problem lacks.
  static FFTARENA_INLINE void set_to_one(Stencils& stencils) {
    for (int i = 0; i < 2 * chunk; ++i) {
      stencils.weights[i / chunk][i % chunk][0] = Vector{} + 1;
    }
  }

  template <int Axis>
  static FFTARENA_INLINE void evaluate(const Footprints& self, Points points, Stencils& stencils) {
    using Signed = std::make_signed_t<Position<Real>>;
    constexpr Position<Real> half = Position<Real>{1} << (8 * sizeof(Real) - 1);
    const BinAxis axis = self.bins_[Axis];
    const int terms = self.terms_;
    const auto count = static_cast<int>(points.size());
    for (int first = 0; first < count; first += abreast) {
      Real z[abreast];
      const Vector* tables[abreast];
      Vector sums[abreast][weight_vectors];
#pragma GCC unroll 4
      for (int i = 0; i < abreast; ++i) {
        const Position<Real> position = points[std::min(first + i, count - 1)].position[Axis];
        const auto cell = static_cast<unsigned>(axis.cell(position));
        const unsigned shift = Axis == 2 ? cell % cells : 0;
        // From -1 to 1.
        const auto centred = static_cast<Signed>(position << axis.cell_bits ^ half);
        z[i] = static_cast<Real>(centred) * (1 / static_cast<Real>(half));
        tables[i] = reinterpret_cast<const Vector*>(self.coefficients_.data()) +
                    Size{shift} * terms * weight_vectors;
        Size& start = stencils.starts[first + i];
        start = Axis == 2
                    ? cell - shift
                    : start + cell * (Axis == 1 ? self.tile_.row_stride : self.tile_.plane_stride);
#pragma GCC unroll 8
        for (int v = 0; v < weight_vectors; ++v) {
          sums[i][v] = tables[i][v];
        }
      }
      for (Size at = weight_vectors; at < Size{terms} * weight_vectors; at += weight_vectors) {
#pragma GCC unroll 16
        for (int j = 0; j < abreast * weight_vectors; ++j) {
          Vector& sum = sums[j / weight_vectors][j % weight_vectors];
          sum = sum * z[j / weight_vectors] + tables[j / weight_vectors][at + j % weight_vectors];
        }
      }
#pragma GCC unroll 16
      for (int j = 0; j < abreast * weight_vectors; ++j) {
        stencils.weights[Axis][first + j / weight_vectors][j % weight_vectors] =
            sums[j / weight_vectors][j % weight_vectors];
      }
    }
  }

  /// For the chunk of points from `first` on. Returns them. The caller's array is in the points'
  /// own order, so the next chunk's elements of it are fetched early.
  static FFTARENA_INLINE Points prepare(const Footprints& self, Points all, std::size_t first,
                                        const Value* array, Stencils& stencils) {
    const Points points = all.subspan(first, std::min<std::size_t>(chunk, all.size() - first));
    evaluate<2>(self, points, stencils);
    if (self.tile_.widths[1] > 1) {
      evaluate<1>(self, points, stencils);
    }
    if (self.tile_.widths[0] > 1) {
      evaluate<0>(self, points, stencils);
    }
    for (std::size_t i = first + chunk; i < std::min(first + chunk + chunk, all.size()); ++i) {
      __builtin_prefetch(array + all[i].index);
    }
    return points;
  }

  static FFTARENA_INLINE void weigh_row(const Stencils& stencils, int point, const Vector& strength,
                                        Real factor, Vector* row) {
    const Vector scaled = strength * factor;
#pragma GCC unroll 16
    for (int v = 0; v < Vectors; ++v) {
      Ops::repeat_half(stencils.weights[2][point][v / 2], v % 2, row[v]);
      row[v] *= scaled;
    }
  }

  static FFTARENA_INLINE void spread_one(const TileShape& shape, const Stencils& stencils, int j,
                                         const Vector& strength, Value* tile) {
    Value* plane = tile + stencils.starts[j];
    for (int a = 0; a < shape.widths[0]; ++a, plane += shape.plane_stride) {
      Vector row[Vectors];
      weigh_row(stencils, j, strength, stencils.along(0, j)[a], row);
      Value* line = plane;
      for (int b = 0; b < shape.widths[1]; ++b, line += shape.row_stride) {
        const Real weight = stencils.along(1, j)[b];
#pragma GCC unroll 16
        for (int v = 0; v < Vectors; ++v) {
          reinterpret_cast<Vector*>(line)[v] += row[v] * weight;
        }
      }
    }
  }

  /// Points j and j + 1 together, over the union of their footprints, which halves the stores. The
  /// second's starts in the same column, `planes` >= 0 and `rows` after the first's.
  static FFTARENA_INLINE void spread_two(const TileShape& shape, const Stencils& stencils, int j,
                                         int planes, int rows, const Vector* strengths,
                                         Value* tile) {
    const int width = shape.widths[0];
    Real weights[2][max_width + 1] = {};
    std::copy_n(stencils.along(1, j), width, weights[0] + std::max(-rows, 0));
    std::copy_n(stencils.along(1, j + 1), width, weights[1] + std::max(rows, 0));
    Value* plane = tile + stencils.starts[j] + std::min(rows, 0) * shape.row_stride;
    for (int a = 0; a < width + planes; ++a, plane += shape.plane_stride) {
      Vector first[Vectors];
      Vector second[Vectors];
      weigh_row(stencils, j, strengths[0], a < width ? stencils.along(0, j)[a] : 0, first);
      weigh_row(stencils, j + 1, strengths[1],
                a < planes ? 0 : stencils.along(0, j + 1)[a - planes], second);
      Value* line = plane;
      for (int b = 0; b < width + std::abs(rows); ++b, line += shape.row_stride) {
        const Real one = weights[0][b];
        const Real other = weights[1][b];
#pragma GCC unroll 16
        for (int v = 0; v < Vectors; ++v) {
          Vector& sum = reinterpret_cast<Vector*>(line)[v];
          sum = sum + first[v] * one + second[v] * other;
        }
      }
    }
  }

  static FFTARENA_INLINE void spread(const Footprints& self, Points all, const Value* strengths,
                                     Value* tile) {
    const TileShape shape = self.tile_;
    Stencils stencils;
    set_to_one(stencils);
    for (std::size_t first = 0; first < all.size(); first += chunk) {
      const Points points = prepare(self, all, first, strengths, stencils);
      for (int j = 0; j < std::ssize(points); ++j) {
        Vector repeated[2] = {};
        Ops::repeat(strengths[points[j].index], repeated[0]);
        // Shorter rows do not repay the bookkeeping.
        if (Vectors >= 4 && shape.widths[0] > 1 && j + 1 < std::ssize(points)) {
          const auto step = [&](int axis, int unit) {
            const BinAxis& bins = self.bins_[axis];
            return bins.cell(points[j + 1].position[axis]) / unit -
                   bins.cell(points[j].position[axis]) / unit;
          };
          const int planes = step(0, 1);
          const int rows = step(1, 1);
          if (step(2, cells) == 0 && std::abs(rows) <= 1 && planes >= 0 &&
              2 * planes < shape.widths[0]) {
            Ops::repeat(strengths[points[j + 1].index], repeated[1]);
            spread_two(shape, stencils, j++, planes, rows, repeated, tile);
            continue;
          }
        }
        spread_one(shape, stencils, j, repeated[0], tile);
      }
    }
  }

  static FFTARENA_INLINE void interpolate(const Footprints& self, Points all, const Value* tile,
                                          Value* values) {
    const TileShape shape = self.tile_;
    Stencils stencils;
    set_to_one(stencils);
    for (std::size_t first = 0; first < all.size(); first += chunk) {
      const Points points = prepare(self, all, first, values, stencils);
      for (int j = 0; j < std::ssize(points); ++j) {
        Vector total{};
        const Value* plane = tile + stencils.starts[j];
        for (int a = 0; a < shape.widths[0]; ++a, plane += shape.plane_stride) {
          Vector row[Vectors] = {};
          const Value* line = plane;
          for (int b = 0; b < shape.widths[1]; ++b, line += shape.row_stride) {
            const Real weight = stencils.along(1, j)[b];
#pragma GCC unroll 16
            for (int v = 0; v < Vectors; ++v) {
              row[v] += reinterpret_cast<const Vector*>(line)[v] * weight;
            }
          }
          Vector sum{};
#pragma GCC unroll 16
          for (int v = 0; v < Vectors; ++v) {
            Vector pairs;
            Ops::repeat_half(stencils.weights[2][j][v / 2], v % 2, pairs);
            sum += row[v] * pairs;
          }
          total += sum * stencils.along(0, j)[a];
        }
        values[points[j].index] = Ops::sum_of(total);
      }
    }
  }

  /// These two compile a loop for the instruction set that has such vectors.
  template <auto Loop, class... Arguments>
  FFTARENA_TARGET("avx2,fma,bmi2")
  static void with_avx2(Arguments... arguments) {
    Loop(arguments...);
  }

  template <auto Loop, class... Arguments>
  FFTARENA_TARGET("avx512f,avx512vl,fma,bmi2")
  static void with_avx512(Arguments... arguments) {
    Loop(arguments...);
  }
};

// NOLINTEND(modernize-avoid-c-arrays)

template <class Real>
template <int Bytes, int Vectors>
void Footprints<Real>::choose_loops(int vectors) {
  // The tolerances that f32 takes need no more than 8 cells.
  constexpr int widest = sizeof(Real) == 4 ? 8 + max_widening : max_width;
  if constexpr (Vectors < row_vectors(widest, sizeof(Value), Bytes)) {
    if (vectors > Vectors) {
      return choose_loops<Bytes, Vectors + 1>(vectors);
    }
  }
  using Own = Loops<Bytes, Vectors>;
  if constexpr (Bytes == 64) {
    spread_ = Own::template with_avx512<Own::spread>;
    interpolate_ = Own::template with_avx512<Own::interpolate>;
  } else if constexpr (Bytes == 32) {
    spread_ = Own::template with_avx2<Own::spread>;
    interpolate_ = Own::template with_avx2<Own::interpolate>;
  } else {
    spread_ = Own::spread;
    interpolate_ = Own::interpolate;
  }
}

template <class Real>
Footprints<Real>::Footprints(const Gridding& gridding, const Bins& bins, int vector_bytes)
    : bins_(bins),
      tile_(gridding, bins, vector_bytes),
      terms_(horner_terms(std::max(gridding.kernel.width, 4))) {
  constexpr int line = sizeof(CacheLine) / sizeof(Real);
  const int lanes = vector_bytes / static_cast<int>(sizeof(Real));
  const int vectors = row_vectors(gridding.kernel.width, sizeof(Value), vector_bytes);
  if (vector_bytes == 64) {
    choose_loops<64>(vectors);
  } else {
    vector_bytes == 32 ? choose_loops<32>(vectors) : choose_loops<16>(vectors);
  }
  const int row = (vectors + 1) / 2 * lanes;
  coefficients_.resize(lanes / 2 * terms_ * row / line + 1);
  const auto fitted = fit_polynomials(gridding.kernel, terms_);
  for (int shift = 0; shift < lanes / 2; ++shift) {
    for (int term = 0; term < terms_; ++term) {
      for (int cell = 0; cell < gridding.kernel.width; ++cell) {
        const int at = (shift * terms_ + term) * row + shift + cell;
        coefficients_[at / line].items[at % line] =
            static_cast<Real>(fitted[cell][terms_ - 1 - term]);
      }
    }
  }
}

template class Footprints<float>;
template class Footprints<double>;

}  // namespace fftarena::kernels::nufft
