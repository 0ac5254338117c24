#include "suites/fft/file_view.hpp"

#include <algorithm>

#include <fftarena/half.hpp>

namespace fftarena::fft {

FileView::FileView(const Scenario& scenario, Layout (Problem::*side)() const) {
  Problem unmerged = scenario.problem;
  unmerged.batch = scenario.order.batch;
  in_file_ = (unmerged.*side)().dimensions();
  for (const std::size_t axis : scenario.order.axes) {
    const auto [length, stride] = in_file_[axis];
    in_memory_.push_back({stride == 0 ? 1 : length, stride});
    shape_.push_back(in_memory_.back().length);
  }
  Size packed = 1;
  for (std::size_t i = shape_.size(); i-- > 0; packed *= shape_[i]) {
    in_file_[scenario.order.axes[i]].stride = shape_[i] == 1 ? 0 : packed;
  }
}

Size FileView::position(Size number) const {
  return place_of(in_file_, number);
}

void FileView::save(const Side& side, const std::byte* memory,
                    const std::filesystem::path& file) const {
  const bool is_complex = side.layout().is_complex;
  const Size parts = is_complex ? 2 : 1;
  with_stored_type(side.precision(), [&]<class Stored>(Stored) {
    using Saved = ArithmeticType<Stored>;
    const auto* reals = reinterpret_cast<const Stored*>(memory + side.byte_offset({}));
    const auto fill = [&](Size first, Size count, std::byte* to) {
#pragma omp parallel for if (count >= Side::threaded_elements)
      for (Size i = 0; i < count; ++i) {
        std::copy_n(reals + parts * place_of(in_memory_, first + i), parts,
                    reinterpret_cast<Saved*>(to) + parts * i);
      }
    };
    write_npy(file, shape_, sizeof(Saved) == 4 ? Precision::f32 : Precision::f64, is_complex, fill);
  });
}

}  // namespace fftarena::fft
