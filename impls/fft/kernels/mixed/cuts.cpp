#include "impls/fft/kernels/mixed/cuts.hpp"

#include <algorithm>
#include <numeric>

#include "impls/fft/kernels/mixed/tile.hpp"

namespace fftarena::kernels::fft::mixed {
namespace {

// NOLINTBEGIN(misc-no-recursion): as deep as there are parts

class Cutter {
 public:
  Cutter(const Transform& transform, Size capacity, Size run, std::vector<Cuts>& found)
      : transform_(transform),
        capacity_(capacity),
        run_(run),
        found_(found),
        order_(transform.axes.size()) {
    std::iota(order_.rbegin(), order_.rend(), 0);
    std::stable_sort(order_.begin() + (transform.is_real ? 1 : 0), order_.end(), [&](int a, int b) {
      return transform.axes[a].out_stride < transform.axes[b].out_stride;
    });
    if (transform.is_complex_to_real()) {
      std::ranges::reverse(order_);
    }
  }

  /// The open pass holds `held` elements. The axis at `position` in the order has `left` to go.
  void extend(std::size_t position, Size left, Size held) {
    const int axis = order_[position];
    const Size length = transform_.axes[axis].length;
    const bool is_real = transform_.is_real && axis + 1 == std::ssize(transform_.axes);
    const bool is_empty = std::ssize(cuts_.parts) == cuts_.stops.back();
    const Size elements = is_real && left == length && can_pair(transform_) ? left / 2 : left;
    const bool is_contiguous = has_contiguous_axis() || (left == length && has_unit_stride(axis));
    if (held * elements * (is_contiguous ? 1 : run_) <= capacity_) {
      cuts_.parts.push_back({axis, left, length / left, 1});
      finish_axis(position, held * elements, is_real && left < length);
      cuts_.parts.pop_back();
      return;
    }
    if (!is_empty) {
      in_new_pass(position, left);
    }
    // The mirror images of a real axis's part would not lie in the tile.
    if (is_empty || !is_real) {
      const Size part = best_part(left, capacity_ / held / (has_contiguous_axis() ? 1 : run_));
      cut(position, left, part);
      if (transform_.is_real && !is_real) {
        cut(position, left, aligning_part(left, part));
      }
    }
  }

  void start() { extend(0, transform_.axes[order_[0]].length, 1); }

 private:
  [[nodiscard]] bool has_unit_stride(int axis) const {
    return transform_.axes[axis].in_stride == 1 && transform_.axes[axis].out_stride == 1;
  }

  /// Of the open pass.
  [[nodiscard]] bool has_contiguous_axis() const {
    return std::any_of(
        cuts_.parts.begin() + cuts_.stops.back(), cuts_.parts.end(),
        [&](const Part& part) { return part.before == 1 && has_unit_stride(part.axis); });
  }

  /// The largest divisor that fits, or if the pass is empty, the smallest that needs no more
  /// passes.
  [[nodiscard]] Size best_part(Size left, Size room) const {
    Size part = std::max<Size>(std::min(room, left - 1), 1);
    while (left % part != 0) {
      --part;
    }
    if (std::ssize(cuts_.parts) == cuts_.stops.back() && left / part < part) {
      for (Size smaller = part; smaller * smaller >= left; --smaller) {
        part = left % smaller == 0 ? smaller : part;
      }
    }
    return part;
  }

  /// The rows of a half spectrum mostly have odd lengths, and only a multiple of four of them is
  /// aligned. This is the largest part, up to `part`, that leaves the column pass such rows.
  [[nodiscard]] Size aligning_part(Size left, Size part) const {
    const Size multiple = std::gcd(left, 4);
    while (part > 1 &&
           (left % part != 0 || (transform_.sign < 0 ? part : left / part) % multiple != 0)) {
      --part;
    }
    return part;
  }

  void cut(std::size_t position, Size left, Size part) {
    if (part > 1) {
      const int axis = order_[position];
      cuts_.parts.push_back({axis, part, transform_.axes[axis].length / left, left / part});
      in_new_pass(position, left / part);
      cuts_.parts.pop_back();
    }
  }

  void in_new_pass(std::size_t position, Size left) {
    cuts_.stops.push_back(static_cast<int>(cuts_.parts.size()));
    extend(position, left, 1);
    cuts_.stops.pop_back();
  }

  void finish_axis(std::size_t position, Size held, bool ends_pass) {
    if (position + 1 == order_.size()) {
      Cuts whole = cuts_;
      whole.stops.push_back(static_cast<int>(whole.parts.size()));
      if (std::ranges::find(found_, whole) == found_.end()) {
        found_.push_back(std::move(whole));
      }
    } else if (const Size next = transform_.axes[order_[position + 1]].length; ends_pass) {
      in_new_pass(position + 1, next);
    } else {
      extend(position + 1, next, held);
    }
  }

  const Transform& transform_;
  Size capacity_;
  Size run_;
  std::vector<Cuts>& found_;
  /// The axes, in the order of their transforms.
  std::vector<int> order_;
  Cuts cuts_{{}, {0}};
};

// NOLINTEND(misc-no-recursion)

}  // namespace

void add_cuts(const Transform& transform, Size capacity, Size run, std::vector<Cuts>& found) {
  Cutter(transform, capacity, run, found).start();
}

}  // namespace fftarena::kernels::fft::mixed
