#include "impls/fft/kernels/decomposed/transfer.hpp"

#include <algorithm>

namespace fftarena::kernels::fft::decomposed {
namespace {

std::vector<Transfer> split(const Transfer& whole, Size kept, Size Axis::* array,
                            Size Axis::* buffer) {
  std::vector<Transfer> boxes;
  std::vector<Transfer> open{whole};
  while (!open.empty()) {
    Transfer box = std::move(open.back());
    open.pop_back();
    Size last = box.host_offset;
    for (const Axis& axis : box.axes) {
      last += (axis.length - 1) * axis.*array;
    }
    if (last < kept || box.host_offset >= kept) {
      box.is_kept = last < kept;
      boxes.push_back(std::move(box));
      continue;
    }
    // Its slowest axis is cut after the steps that are wholly kept, or else after the one that is
    // partly.
    Axis& axis = *std::ranges::max_element(
        box.axes, {}, [&](const Axis& a) { return a.length > 1 ? a.*array : 0; });
    const Size length = axis.length;
    const Size steps = std::max<Size>(length - divide_up(last + 1 - kept, axis.*array), 1);
    axis.length = steps;
    open.push_back(box);
    axis.length = length - steps;
    box.host_offset += steps * axis.*array;
    box.buffer_offset += steps * axis.*buffer;
    open.push_back(std::move(box));
  }
  return boxes;
}

}  // namespace

std::vector<Transfer> split_upload(const Transfer& upload, Size kept) {
  return split(upload, kept, &Axis::in_stride, &Axis::out_stride);
}

std::vector<Transfer> split_download(const Transfer& download, Size kept) {
  return split(download, kept, &Axis::out_stride, &Axis::in_stride);
}

}  // namespace fftarena::kernels::fft::decomposed
