#include "impls/fft/kernels/decomposed/pass.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::decomposed {

ChunkedPass::ChunkedPass(Place source, Place target, std::vector<Digit> digits,
                         std::vector<Twiddle> twiddles, const ChunkSize& size,
                         std::optional<RealAxis> real)
    : source_(source),
      target_(target),
      digits_(std::move(digits)),
      twiddles_(std::move(twiddles)),
      real_(real) {
  for (Digit& digit : digits_) {
    digit.extent = digit.transformed ? digit.length : 1;
    chunk_elements_ *= digit.extent;
  }
  while (grow(size)) {
  }
  const auto is_flat = [&](std::size_t digit) { return digits_[digit].extent == 1; };
  arrival_ = sorted_by(&Digit::source_stride);
  departure_ = sorted_by(&Digit::target_stride);
  std::erase_if(arrival_, is_flat);
  std::erase_if(departure_, is_flat);
  working_ = arrival_;
  std::ranges::stable_partition(working_, [&](std::size_t i) { return digits_[i].transformed; });
  if (real) {
    for (Order* order : {&working_, is_real(&Digit::source_stride) ? &arrival_ : &departure_}) {
      std::ranges::stable_partition(*order, [&](std::size_t i) { return i == real->digit; });
    }
  }
}

ChunkedPass::Order ChunkedPass::sorted_by(Size Digit::* stride) const {
  Order order(digits_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(digits_[i].*stride, i); });
  return order;
}

ChunkedPass::Frontier ChunkedPass::frontier(Size Digit::* stride) const {
  Frontier result;
  for (const std::size_t i : sorted_by(stride)) {
    const Digit& digit = digits_[i];
    result.row *= digit.*stride == result.row ? std::max(digit.extent, real_length(i, stride)) : 1;
    if (digit.extent < digit.length) {
      result.digit = i;
      break;
    }
  }
  result.row = is_real(stride) ? divide_up(result.row, 2) : result.row;
  return result;
}

/// Doubles the chunk along the digit that ends a row, on the side whose rows fall shorter. Powers
/// of two keep the rows of all chunks aligned alike.
bool ChunkedPass::grow(const ChunkSize& size) {
  std::array sides{std::pair(frontier(&Digit::source_stride), size.good_source_row),
                   std::pair(frontier(&Digit::target_stride), size.good_target_row)};
  if (sides[1].first.row * size.good_source_row < sides[0].first.row * size.good_target_row) {
    std::swap(sides[0], sides[1]);
  }
  const auto axes = std::ranges::count_if(digits_, [](const Digit& d) { return d.extent > 1; });
  for (const auto& [side, good_row] : sides) {
    const auto [row, index] = side;
    if (!index) {
      continue;
    }
    Digit& digit = digits_[*index];
    const Size extent = std::min(2 * digit.extent, digit.length);
    const Size elements = chunk_elements_ / digit.extent * extent;
    const bool lengthens_short_row =
        row < good_row && (digit.source_stride <= row || digit.target_stride <= row);
    const Size limit = lengthens_short_row ? size.capacity : std::min(size.usual, size.capacity);
    if (elements <= limit && (digit.extent > 1 || axes < Reorder::max_axes)) {
      digit.extent = extent;
      chunk_elements_ = elements;
      return true;
    }
  }
  return false;
}

Size ChunkedPass::chunks() const {
  Size count = 1;
  for (const Digit& digit : digits_) {
    count *= divide_up(digit.length, digit.extent);
  }
  return count;
}

std::vector<Size> ChunkedPass::origin(Size chunk) const {
  std::vector<Size> corner(digits_.size());
  for (const std::size_t i : sorted_by(&Digit::source_stride)) {
    const Size steps = divide_up(digits_[i].length, digits_[i].extent);
    corner[i] = chunk % steps * digits_[i].extent;
    chunk /= steps;
  }
  return corner;
}

std::vector<Size> ChunkedPass::buffer_strides(const Order& order) const {
  std::vector<Size> strides(digits_.size());
  Size stride = 1;
  for (const std::size_t i : order) {
    strides[i] = stride;
    stride *= digits_[i].extent;
  }
  return strides;
}

/// From the host array to the buffer.
Transfer ChunkedPass::transfer(Size chunk, Size Digit::* stride, const Order& order) const {
  const auto corner = origin(chunk);
  const auto strides = buffer_strides(order);
  Transfer result{.axes = {}, .is_real = is_real(stride)};
  for (std::size_t i = 0; i < digits_.size(); ++i) {
    const Digit& digit = digits_[i];
    result.host_offset += corner[i] * digit.*stride;
    if (const Size reals = real_length(i, stride); reals > 0) {
      result.axes.push_back({reals, digit.*stride, 1});
    } else {
      result.axes.push_back({std::min(digit.extent, digit.length - corner[i]), digit.*stride,
                             strides[i] * (result.is_real ? 2 : 1)});
    }
  }
  return result;
}

bool ChunkedPass::needs_clearing(Size chunk) const {
  const auto corner = origin(chunk);
  for (std::size_t i = 0; real_ && i < digits_.size(); ++i) {
    if (corner[i] + digits_[i].extent > digits_[i].length) {
      return true;
    }
  }
  return false;
}

Transfer ChunkedPass::upload(Size chunk) const {
  return transfer(chunk, &Digit::source_stride, arrival_);
}

Transfer ChunkedPass::download(Size chunk) const {
  Transfer result = transfer(chunk, &Digit::target_stride, departure_);
  for (Axis& axis : result.axes) {
    std::swap(axis.in_stride, axis.out_stride);
  }
  return result;
}

Reorder ChunkedPass::reorder(const Order& from, const Order& to) const {
  const auto strides = buffer_strides(from);
  Reorder result;
  for (const std::size_t i : to) {
    result.add_axis(digits_[i].extent, strides[i]);
  }
  return result;
}

std::optional<Reorder> ChunkedPass::before(Size chunk, int sign) const {
  if (!moves_before() && !has_twiddles()) {
    return std::nullopt;
  }
  const auto axis_of = [&](std::size_t digit) {
    const auto found = std::ranges::find(working_, digit);
    return found == working_.end() ? Reorder::no_axis : static_cast<int>(found - working_.begin());
  };
  Reorder result = reorder(arrival_, working_);
  result.sign = sign;
  for (const auto [j, k] : twiddles_) {
    result.twiddle[result.twiddles++] = {.j_axis = axis_of(j),
                                         .k_axis = axis_of(k),
                                         .first_k = origin(chunk)[k],
                                         .order = digits_[j].length * digits_[k].length};
  }
  return result;
}

std::optional<Transform> ChunkedPass::transforms(const Transform& whole) const {
  std::vector<Size> lengths;
  for (const std::size_t i : working_) {
    if (digits_[i].transformed) {
      lengths.insert(lengths.begin(), digits_[i].length);
    }
  }
  if (lengths.empty() && moves_before() == moves_after()) {
    return std::nullopt;
  }
  // Transforms of length 1 still carry the chunk from one buffer to the other.
  lengths.resize(std::max<std::size_t>(lengths.size(), 1), 1);
  Transform transform{packed(lengths), {}, whole.precision, whole.sign};
  transform.in_place = moves_before() == moves_after();
  if (const Size points = transform.points(); points < chunk_elements_) {
    transform.batch.push_back({chunk_elements_ / points, points, points});
  }
  if (real_) {
    transform.is_real = true;
    const auto side = is_real(&Digit::source_stride) ? &Axis::in_stride : &Axis::out_stride;
    for (auto* axes : {&transform.axes, &transform.batch}) {
      for (Axis& axis : *axes) {
        axis.*side *= 2;
      }
    }
    transform.axes.back() = {real_->length, 1, 1};
  }
  return transform;
}

std::optional<Reorder> ChunkedPass::after() const {
  return moves_after() ? std::optional(reorder(working_, departure_)) : std::nullopt;
}

}  // namespace fftarena::kernels::fft::decomposed
