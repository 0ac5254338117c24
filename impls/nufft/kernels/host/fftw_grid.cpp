// The transform goes axis by axis, and skips each line that has no mode on the faster axes: before
// interpolating such a line is all zeros, and after spreading it is not wanted. FFTW is slow on
// strided lines unless it may measure, so a thread copies a few neighbouring lines into a buffer,
// and FFTW sees only contiguous ones. Those copies skip the cells with no mode too, so no pass
// writes zeros to the grid.

#include <omp.h>
#include <unistd.h>

#include <fmt/ranges.h>

#include <fftarena/runtime/shared_library.hpp>

#include "impls/nufft/kernels/host/backend.hpp"
#include "impls/nufft/kernels/mode_map.hpp"

namespace fftarena::kernels::nufft {
namespace {

/// One thread is faster on fewer.
constexpr Size min_shared_cells = 16384;

/// The lines along an axis that a thread transforms together: as many as fill two cache lines of a
/// row of the grid, unless they are very long.
Size lines_abreast(const Gridding& gridding, Size length) {
  return std::clamp<Size>(mebibyte / length, gridding.complex_bytes(), 128) /
         gridding.complex_bytes();
}

/// In a buffer. The extra cache line keeps the lines from competing for cache sets.
Size line_pitch(Size length) {
  return round_up(length, 8) + 8;
}

/// A thread has one for the lines before their transform, and one for after.
Size buffer_cells(const Gridding& gridding) {
  Size cells = 0;
  for (const Size length : gridding.lengths) {
    cells = std::max(cells, lines_abreast(gridding, length) * line_pitch(length));
  }
  return gridding.lengths.size() > 1 ? cells : 0;
}

/// The cells from `begin` to before `end` on an axis.
struct Range {
  Size begin;
  Size end;
};

template <class Real>
class FftwGrid final : public GridInSteps {
 public:
  FftwGrid(const Backend& backend, const FineGridSpec& spec)
      : GridInSteps(backend.context),
        gridding_(spec.gridding),
        threads_(members_ * member_cells_ > min_shared_cells ? backend.context.threads() : 1),
        factors_(factor_table<Real>(spec)),
        map_(make_mode_map(spec, factors_.data())) {
    for (int axis = first_axis_; axis < max_axes; ++axis) {
      const Size length = map_[axis].length;
      const Size trial_cells = is_one_line() ? length : 2 * length;
      const Buffer trial(backend.context,
                         backend.measures() ? trial_cells * Size{sizeof(Value)} : 0);
      ffts_.at(axis) =
          fftw_module().plan({backend.precision, spec.sign, shares_lines() ? threads_ : 1, length,
                              is_one_line(), trial.data(), backend.tuning.tune_seconds});
    }
    cells_ = Buffer::scratch(backend.context, gridding_.grid_bytes());
    buffers_ = Buffer::scratch(backend.context, 2 * buffer_cells_ * threads_ * Size{sizeof(Value)});
  }

  void* cells() override { return cells_.data(); }

  void transform() override {
    if (is_one_line()) {
      if (shares_lines()) {
        for (Size member = 0; member < members_; ++member) {
          transform_line(grid(member));
        }
      } else {
#pragma omp parallel for num_threads(threads_)
        for (Size member = 0; member < members_; ++member) {
          transform_line(grid(member));
        }
      }
      return;
    }
#pragma omp parallel num_threads(threads_)
    {
      Value* before = buffers_.data<Value>() + 2 * buffer_cells_ * omp_get_thread_num();
      for (int step = first_axis_; step < max_axes; ++step) {
        // A transform leaves its input as it is, so these zeros last.
        std::fill_n(before, buffer_cells_, Value{});
        const int axis = spreads() ? first_axis_ + 2 - step : step;
        axis == 2 ? transform_rows(before) : transform_columns(axis, before);
      }
    }
  }

  void extract(void* modes) override {
    for_each_mode([modes, cells = grid()](Size cell, Size mode, Real factor) {
      static_cast<Value*>(modes)[mode] = cells[cell] * factor;
    });
  }

  void insert(const void* modes) override {
    for_each_mode([modes, cells = grid()](Size cell, Size mode, Real factor) {
      cells[cell] = static_cast<const Value*>(modes)[mode] * factor;
    });
  }

 private:
  using Value = Complex<Real>;
  using Ranges = std::array<Range, 2>;

  [[nodiscard]] Value* grid(Size member = 0) const {
    return cells_.data<Value>() + member * member_cells_;
  }
  [[nodiscard]] bool is_one_line() const { return first_axis_ == 2; }
  /// Whether FFTW's own threads share each line, since there are too few to go round.
  [[nodiscard]] bool shares_lines() const {
    return is_one_line() && 2 * members_ <= threads_ && member_cells_ > min_shared_cells;
  }
  [[nodiscard]] bool spreads() const { return gridding_.direction == Direction::spread; }

  /// The cells of the wave numbers from 0 up, and of the negative ones.
  [[nodiscard]] Ranges with_modes(int axis) const {
    const AxisMap<Real>& map = map_[axis];
    return {{{0, (map.modes + 1) / 2}, {map.length - map.modes / 2, map.length}}};
  }

  void transform_line(Value* line) const {
    if (!spreads()) {
      std::fill(line + with_modes(2)[0].end, line + with_modes(2)[1].begin, Value{});
    }
    ffts_[2](line, line);
  }

  void transform_rows(Value* buffer) const {
    const Size length = map_[2].length;
#pragma omp for schedule(static)
    for (Size row = 0; row < members_ * map_[0].length * map_[1].length; ++row) {
      Value* cells = grid() + row * length;
      if (spreads()) {
        ffts_[2](cells, buffer);
      }
      for (const auto [begin, end] : with_modes(2)) {
        std::copy_n((spreads() ? buffer : cells) + begin, end - begin,
                    (spreads() ? cells : buffer) + begin);
      }
      if (!spreads()) {
        ffts_[2](buffer, cells);
      }
    }
  }

  /// Along one of the two slower axes.
  void transform_columns(int axis, Value* before) const {
    const Size row = map_[2].length;
    const Size plane = row * map_[1].length;
    const Size abreast = lines_abreast(gridding_, map_[axis].length);
    const Ranges columns = with_modes(2);
    const Size low_blocks = divide_up(columns[0].end, abreast);
    // The second range's blocks are counted from the row's end, so that they start at cache lines.
    const Size blocks = low_blocks + divide_up(row - columns[1].begin, abreast);
    const int others = axis == 0 ? map_[1].modes : map_[0].length;
#pragma omp for collapse(3) schedule(static)
    for (Size member = 0; member < members_; ++member) {
      for (int other = 0; other < others; ++other) {
        for (Size block = 0; block < blocks; ++block) {
          const Range within = columns.at(block < low_blocks ? 0 : 1);
          const Size start =
              block < low_blocks ? block * abreast : row - (blocks - block) * abreast;
          const Size first = std::max(start, within.begin);
          const Size offset = axis == 0 ? map_[1].from_mode(other).place * row : other * plane;
          transform_block(axis, grid(member) + offset + first, axis == 0 ? plane : row,
                          std::min(start + abreast, within.end) - first, before);
        }
      }
    }
  }

  /// `count` lines start at neighbouring cells.
  void transform_block(int axis, Value* start, Size stride, Size count, Value* before) const {
    constexpr Size ahead = 12;
    const Size length = map_[axis].length;
    const Size pitch = line_pitch(length);
    const Ranges all{{{0, length}, {0, 0}}};
    Value* after = before + buffer_cells_;
    const auto copy = [&](const Ranges& ranges, const auto& move) {
      for (const auto [begin, end] : ranges) {
        for (Size i = begin; i < end; ++i) {
          const Value* later = start + std::min(i + ahead, end - 1) * stride;
          __builtin_prefetch(later);
          __builtin_prefetch(later + count / 2);
          __builtin_prefetch(later + count - 1);
          for (Size line = 0; line < count; ++line) {
            move(start[i * stride + line], line * pitch + i);
          }
        }
      }
    };
    copy(spreads() ? all : with_modes(axis),
         [&](const Value& cell, Size at) { before[at] = cell; });
    for (Size line = 0; line < count; ++line) {
      ffts_.at(axis)(before + line * pitch, after + line * pitch);
    }
    copy(spreads() ? with_modes(axis) : all, [&](Value& cell, Size at) { cell = after[at]; });
  }

  /// Calls `visit(cell, mode, factor)` on all threads, each with runs along the rows.
  template <class Visit>
  void for_each_mode(const Visit& visit) const {
    constexpr int run = 8192;
    const AxisMap<Real> last = map_[2];
#pragma omp parallel for collapse(3) num_threads(threads_)
    for (Size a = 0; a < members_ * map_[0].modes; ++a) {
      for (int b = 0; b < map_[1].modes; ++b) {
        for (int begin = -(last.modes / 2); begin < (last.modes + 1) / 2; begin += run) {
          const auto plane = map_[0].from_mode(static_cast<int>(a % map_[0].modes));
          const auto line = map_[1].from_mode(b);
          const Real factor = plane.factor * line.factor;
          const Size cells = a / map_[0].modes * member_cells_ +
                             (Size{plane.place} * map_[1].length + line.place) * last.length;
          const Size modes = (a * map_[1].modes + b) * last.modes;
          const int end = std::min(begin + run, (last.modes + 1) / 2);
          const Size minus_one = modes + mode_position(-1, last.modes, last.order);
          for (int k = begin; k < std::min(end, 0); ++k) {
            visit(cells + last.length + k, minus_one + 1 + k, factor * last.factors[-k]);
          }
          const Size zero = modes + mode_position(0, last.modes, last.order);
          for (int k = std::max(begin, 0); k < end; ++k) {
            visit(cells + k, zero + k, factor * last.factors[k]);
          }
        }
      }
    }
  }

  Gridding gridding_;
  Size members_ = gridding_.members;
  Size member_cells_ = cell_count(gridding_.lengths);
  int first_axis_ = max_axes - static_cast<int>(gridding_.lengths.size());
  int threads_;
  std::vector<Real> factors_;
  ModeMap<Real> map_;
  std::array<FftwTransform, max_axes> ffts_;
  Size buffer_cells_ = buffer_cells(gridding_);
  Buffer cells_;
  Buffer buffers_;
};

}  // namespace

const FftwModule& fftw_module() try {
  static const FftwModule* const loaded =
      SharedLibrary(library_folder() / "fftarena/kernels-fftw.so")
          .function<decltype(fftarena_fftw_module)>("fftarena_fftw_module")();
  return *loaded;
} catch (const std::runtime_error& error) {
  throw Unsupported(fmt::format("the host's NUFFT cannot load FFTW: {}", error.what()));
}

Size HostBackend::fine_grid_bytes(const FineGridSpec& spec) const {
  const Gridding& gridding = spec.gridding;
  fftw_module();
  // FFTW measures on lines of its own, while the caller may already hold the workspace.
  const Size trial_cells = measures() ? 2 * std::ranges::max(gridding.lengths) : 0;
  return gridding.grid_bytes() +
         (2 * buffer_cells(gridding) * context.threads() + trial_cells) * gridding.complex_bytes();
}

std::unique_ptr<FineGrid> HostBackend::make_fine_grid(const FineGridSpec& spec) {
  // Planning comes before the grid is allocated, and FFTW aborts if its own tables do not fit.
  const Size bytes = spec.gridding.grid_bytes();
  if (bytes > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) {
    throw OutOfMemory(fmt::format("a fine grid of {} takes {}, which is more than the host has",
                                  fmt::join(spec.gridding.lengths, "x"), format_bytes(bytes)));
  }
  return with_real_type(precision, [&]<class Real>(Real) -> std::unique_ptr<FineGrid> {
    return std::make_unique<FftwGrid<Real>>(*this, spec);
  });
}

}  // namespace fftarena::kernels::nufft
